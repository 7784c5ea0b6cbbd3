"""Telling code from prose where the markup leaves it open."""

import re

_NAME = re.compile(r"\.?[^\W_]+(?:[ .-][^\W_]+)?[+#]*")
_CODE_SIGN = re.compile(r"[=_{}$<>\[\]|\\]|\w\(|;$|\s--?\w|\w\.[a-z]{2}|\w/\w+/", re.MULTILINE)


def is_name(code: str) -> bool:
    """Whether inline code is a name that reads as part of its sentence, such as `Redis`, and not an expression."""
    return _NAME.fullmatch(code) is not None


def is_code(block: str) -> bool:
    """Whether an indented block is code, and not a quotation or an indented paragraph."""
    return len(_CODE_SIGN.findall(block)) * 8 >= len(block.split())
