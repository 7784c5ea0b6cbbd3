"""Lines that carry a time: the cues of subtitles, the turns of a chat or a transcript, and logs."""

import re
from collections import Counter
from collections.abc import Iterator

from es_ake.text.clean.edits import Edit
from es_ake.text.clean.rules import Rule

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?: ?[AaPp]\.?[Mm]\b\.?)?(?:Z| ?[-+]\d\d:?\d\d| UTC| GMT)?"
_DATE = r"\d{1,4}[-/.]\w{1,3}(?:[-/.]\d{1,4})?|(?:[A-Z][a-z]{2} ){1,2} ?\d{1,2}"
_STAMP = rf"[\[(]?(?:(?P<date>{_DATE})(?:,? |[T:]))?{_CLOCK}[\])]?"
_NOTE = r"\[[^\[\]\n]{1,40}+\]|\([^()\n]{1,40}+\)|<[^<>\n]{1,60}+>"

_CUE = r"^(?:(?<=\n\n)[\w-]{1,40}+\n|\A\d++\n)?[\d:.,]{5,13}+ --> [\d:.,]{5,13}+.*+"
_SUBTITLE_MARKUP = re.compile(
    rf"""(?P<block>^(?:WEBVTT|(?<=\n\n)(?:NOTE|STYLE|REGION))\b.*+(?:\n(?!.{{0,13}} -->).++)*+)"""
    rf"|(?P<cue>{_CUE}\n?)"
    rf"|(?P<note>^(?:- ?)?(?:{_NOTE})$|(?:^(?:- ?|>> ?)?|(?<=>))[A-Z][A-Z ]{{1,30}}+:"
    rf"|<v[ .][^<>\n]*+>|\[[^\[\]\n]{{1,40}}+\])"
    r"|(?P<style></?[a-z\d][^<>\n]{0,40}+>|\{\\[^{}\n]*+\})"
    r"|(?P<wrap>\n++)",
    re.MULTILINE,
)

_SPEAKER = r"[^\W\d][\w.'-]{0,30}+(?: [\w.'-]{1,30}+){0,3}?|\+\d[\d ()-]{6,20}+"
_TURN = re.compile(
    rf"^(?:(?P<stamp>{_STAMP})(?: ++[-–] | ++|$)(?:(?P<after>{_SPEAKER}):(?: |$)|<(?P<nick>[^<>\s]{{1,30}}+)> )?"
    rf"|(?P<before>{_SPEAKER})(?::| [-–—])? ++(?:\w{{1,9}} at )?[\[(]?{_CLOCK}[\])]?(?:: | *+$))"
    rf"(?P<placeholder>(?:{_NOTE}|(?:\w++ ){{1,2}}omitted|(?:This|You deleted this) message(?: was deleted)?\.?)$)?",
    re.MULTILINE,
)

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|FATAL|CRITICAL)\b"
_LOG_LINE = re.compile(
    rf"^[ \t]*+(?:(?=.{{0,30}}?\d:\d\d:\d\d)(?=[\W\d]|{_LEVEL}).{{0,80}}?(?:\b{_LEVEL}|\[(?i:{_LEVEL}))"
    rf"(?:[\]: -]*+(?:\[[^\[\]\n]*+\]|{_CLOCK}|[\w$]++(?:[.-][\w$]++)++))*+"
    rf"|{_STAMP} [\w.-]++ [\w./-]++(?:\[\d++\]|(?<=kernel)):"  # syslog
    r"|\S++ \S++ \S++ \[\d\d/\w{3}/\d{4}:.*+"  # a web server's access log
    r")[\]: -]*+(?P<message>.*+)",
    re.MULTILINE,
)
_TIME_TO_LINE_END = re.compile(r":(?<=\d:)\d\d.*+")
_WORD = re.compile(r"[^\W\d]{2}")


def _subtitle_edits(text: str) -> Iterator[Edit]:
    # A sentence runs on from cue to cue, so the line ends mean nothing.
    replacements = {"block": "\n\n", "note": "\n\n", "cue": "", "style": "", "wrap": " "}
    for found in _SUBTITLE_MARKUP.finditer(text):
        kind = found.lastgroup or ""
        starts_anew = kind == "wrap" and text[found.end() : found.end() + 1].isupper()
        yield *found.span(), "\n" if starts_anew else replacements[kind]


def _timed_lines(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The pattern's matches at the start of lines that hold a time, which is much faster than trying every line."""
    starts = (text.rfind("\n", 0, time.start()) + 1 for time in _TIME_TO_LINE_END.finditer(text))
    return [line for start in starts if (line := pattern.match(text, start))]


def _turn_edits(text: str) -> Iterator[Edit]:
    turns = _timed_lines(_TURN, text)
    speakers = Counter(turn["after"] or turn["before"] for turn in turns)
    # Speakers come back. The items of an agenda or an album do not.
    is_talk = any(name and count > 1 for name, count in speakers.items())
    for turn in turns if len(turns) > 1 else ():
        if is_talk or turn["nick"] or (turn["stamp"] and (turn["date"] or not turn["after"])):
            yield *turn.span(), "\n"


def _log_edits(text: str) -> Iterator[Edit]:
    lines = _timed_lines(_LOG_LINE, text)
    # Where the log is all there is, its messages are what the text is about.
    edges = [0, *(edge for line in lines for edge in line.span()), len(text)]
    is_pasted = any(_WORD.search(text, *between) for between in zip(edges[::2], edges[1::2], strict=True))
    for line in lines:
        yield line.start(), line.end() if is_pasted else line.start("message"), "\n"


SUBTITLES = Rule({">": r"(?<=\d -->) \d{1,2}:\d\d"}, _subtitle_edits)
LOGS = Rule({":": r"\d\d:\d\d"}, _log_edits)
TURNS = Rule({":": r"\d(?<=\d:\d)\d(?!\d)"}, _turn_edits)
