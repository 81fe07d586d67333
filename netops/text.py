"""Keeping outside text inert."""

import re

_ESCAPES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # CSI: colour, cursor movement
    r"|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # OSC and its kin: titles, links, the clipboard
    r"|\x1b[ -/]*[0-~]"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_ASCII_CONTROLS = bytes([*range(9), *range(11, 32), 127])


def strip_controls(text: str) -> str:
    """`text` without anything that a terminal would act on. Tabs and newlines stay."""
    return text if is_plain_ascii(text) else _ESCAPES.sub("", text)


def is_plain_ascii(text: str) -> bool:
    """Nearly all output is, and this test is many times quicker than a search for controls."""
    return text.isascii() and len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text)
