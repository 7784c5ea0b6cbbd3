"""What surrounds the words of a mail: quote marks, headers, attributions, greetings and sign-offs."""

import re
from collections.abc import Iterator

from es_ake.text.clean.edits import Edit, omission, omitting
from es_ake.text.clean.rules import Rule

_QUOTE_MARKS = re.compile(r"^(?: {0,3}>)++ ?", re.MULTILINE)

_SENDER = "From|Von|De|Da|Van"
_SUBJECT = "Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp"
_HEADERS = re.compile(r"(?:^[A-Z][\w-]{0,40}+ ?:.*+(?:\n[ \t]++\S.*+)*+\n?){2,}+", re.MULTILINE)
_SENDER_LINE = re.compile(rf"^(?:{_SENDER}) ?:(.*+)", re.MULTILINE)
_SUBJECT_LINE = re.compile(rf"^(?:{_SUBJECT}) ?: *+(?:\w{{2,3}}: ++)*+(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)
_MIME_LINE = re.compile(r"^Content-(?i:type|transfer-encoding|disposition):", re.MULTILINE)

_NAME = r"-{0,2} ?[A-ZÀ-Þ][\w.'-]{0,30}+(?: [A-ZÀ-Þ][\w.'-]{0,30}+){0,3}+ *+(?![^\n])"
_CLOSING = (
    r"(?:(?:Kind|Best|Warm|Warmest|Many|With|Yours|All|Thanks)(?: \w{1,7}+){0,2}? )?"
    r"(?:[Rr]egards|[Ww]ishes|[Tt]hanks|Thank you|Cheers|[Ss]incerely|faithfully|[Bb]est(?=,))[,.!]?"
)
_DEVICE = r"(?:Sent (?:from|with|via)|Get Outlook for) [^\n,.]{1,40}+\.?(?![^\n])"
# Short lines that are neither sentences nor a postscript.
_SIGNATURE = r"(?:\n(?!P\.?S\b|[a-z]++ )[^\n]{1,60}+(?<![a-z]{4}[.?!])(?![^\n])){0,6}+"
_WROTE = r"wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef"
_FRAME = re.compile(
    "^(?:"
    # The date or the address tells an attribution from a sentence that introduces a quotation.
    r"(?=(?:On .*+\n)?.*+(?<=:))"
    rf"(?=(?:On .{{0,120}}+\n)?.{{0,200}}?\b(?:{_WROTE})\b[^\n:]{{0,80}}+:$)"
    r"(?=.{0,200}?(?:\w@\w|\d:\d\d|\d/\d\d?/\d|\d, \d{4}, ))(?:On .{0,120}+(?<!:)\n)?.{0,200}+(?<=:)$"
    r"|-{2,}+ ?\w++ (?i:message) ?-{2,}+$|Begin forwarded message:$"
    r"|(?:Hi|Hello|Hey|Dear|Good (?:morning|afternoon|evening))(?: [\w.'-]{1,30}+){1,3}+[,:!] *+$"
    rf"|{_DEVICE}"
    rf"|-- {_SIGNATURE}$"
    rf"|{_CLOSING} *+\n\n?{_NAME}{_SIGNATURE}"
    # In any language, a paragraph of a few words, a comma and a name.
    rf"|(?<=\n\n)[A-ZÀ-Þ]\w{{1,20}}+(?: \w{{1,20}}+){{0,2}}+,\n{_NAME}(?=\n\n|\n?\Z)"
    ")",
    re.MULTILINE,
)


def _quote_edits(text: str) -> Iterator[Edit]:
    previous_end = previous_depth = 0
    for marks in _QUOTE_MARKS.finditer(text):
        # A phrase may wrap within one speaker's lines, but does not run on into another's.
        depth = marks[0].count(">")
        runs_on = depth == previous_depth and marks.start() == previous_end
        yield *marks.span(), "" if runs_on else "\n"
        previous_end, previous_depth = text.find("\n", marks.end()) + 1, depth


def _header_edits(text: str) -> Iterator[Edit]:
    for block in _HEADERS.finditer(text):
        start, end = block.span()
        sender, subject = _SENDER_LINE.search(text, start, end), _SUBJECT_LINE.search(text, start, end)
        if sender and subject:
            yield start, subject.start(1), "\n"
            yield subject.end(1), end, "\n\n"
        elif (sender and "@" in sender[1]) or _MIME_LINE.search(text, start, end):
            yield omission(text, start, end)


# A quotation may hold any part of a mail. A formula can start a line with this sign too, but not with words after it.
_QUOTED = {">": r"(?<![^\n]>)[ >]{0,20}+(?:[^\W\d]{3}|[^\W\d]{1,2}[ '][^\W\d]{2})"}

QUOTES = Rule(_QUOTED, _quote_edits)
_HEADER = r" (?<=[mnea ]: )(?:(?<=From: )|(?<=Von: )|(?<=\bDe: )|(?<=\bDe : )|(?<=\bDa: )|(?<=Van: )|(?<=t-[Tt]ype: ))"
HEADERS = Rule({**_QUOTED, ":": _HEADER}, _header_edits)
FRAME = Rule(
    {
        **_QUOTED,
        "\n": (
            rf"-- \n|--+ ?\w++ [Mm]essage|[A-Z](?:(?<=,\n.)[\w. ]{{1,40}}+(?:\n\n|\n?\Z))"
            rf"|(?=[A-Z])(?:{_CLOSING} *+\n|{_DEVICE})"
        ),
        ":": rf"\n(?:(?<=wrote:\n)|(?<=\w>:\n))|{_HEADER}",
    },
    lambda text: omitting(_FRAME, text),
)
