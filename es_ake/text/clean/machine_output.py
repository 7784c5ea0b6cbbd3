"""What programs write, and people paste: stack traces and user-agent strings."""

import re
from functools import partial

from es_ake.text.clean.edits import omitting
from es_ake.text.clean.rules import Rule

_PLACE = r"[a-zA-Z/<][^\s()]{1,300}?:\d++(?::\d++)?"
_FRAME = (
    r"at [\w$<>`+/\[\]]++(?:\.[\w$<>`+/\[\]-]++)++\("  # Java, .NET
    rf"|at (?:\S++ ){{0,3}}?\(?(?:{_PLACE}|<anonymous>|native(?=\)))\)?$"  # JavaScript
    r'|File "[^"\n]++", line \d'  # Python
    r"|\#\d++ ++(?:0x[\da-f]{4}|/\S++\(\d)"  # gdb, PHP
    r"|\d++:? ++(?:\S++ ++)?0x[\da-f]{8}"  # macOS, Rust
    r"|(?:from )?[\w./-]++:\d++(?::in | \+0x)"  # Ruby, Go
)
_TRACE = re.compile(
    rf'^(?P<indent>[ \t]*+)(?:File "[^"\n]++", line \d.*+(?:\n(?P=indent)[ \t].*+)*+|(?:{_FRAME}).*+'
    r"|\.\.\. \d++ (?:more|common frames omitted)|Traceback \(most recent call last\):"
    r'|(?:Caused by: |Exception in thread "[^"\n]*+" )?(?:[a-z]\w*+\.)++(?=\w+(?:Exception|Error)\b)|Caused by:)',
    re.MULTILINE,
)

_PRODUCT = r"[A-Za-z][\w-]{0,30}+/\d[\w.]{0,30}+"
_COMMENT = r" \((?:[^()\n]|\([^()\n]{0,30}+\)){1,200}+\)"
_USER_AGENT = re.compile(
    rf"(?:(?i:user[- ]agent): *+)?(?<![\w/-]){_PRODUCT}(?= \([^()\n;]{{0,80}}+;){_COMMENT}"
    rf"(?: (?:Mobile )?{_PRODUCT}(?:{_COMMENT})?)*+"
)

STACK_TRACES = Rule(
    {
        "\n": r'[ \t]++(?:at \S|File "|0: )|at \w++\.\w|File "|#0 |0 ++\S++ ++0x',
        ":": r"in [`']|line \d|\n ++File \"|\d(?<=[a-z]:\d)\d*+(?::\d++)?(?:\)|\n| \+0x)",
        "\t": r"at \S",
        "#": r"0 ++(?:0x|/)",
    },
    partial(omitting, _TRACE),
)
USER_AGENTS = Rule({"/": r"(?<=[a-zA-Z]/)\d[\w.]{0,30}+ \([^()\n;]{0,80}+;"}, partial(omitting, _USER_AGENT))
