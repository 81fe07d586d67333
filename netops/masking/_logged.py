"""Commands that stand inside other lines: in a log, a history, an applet or after a prompt."""

import re
from collections.abc import Iterator

from netops.masking._spans import regex

_LINE = r"[^\r\n]"
# A cue with no digit, and a pattern whose group is one command, or several with ` ; ` between them.
_FRAMES = (
    ("logged command:", rf"logged command:({_LINE}*+)"),
    ("|", rf"\n *+\d++ ++\d++ ++[^\s|]++ *+\|({_LINE}*+)"),  # show archive log config
    ("cmd=", rf"cmd=({_LINE}*+)"),  # NX-OS and TACACS+ accounting
    ("accounting_message", rf"ACCOUNTING_MESSAGE: \w++:[^:\n]*+:[^:\n]*+:({_LINE}*+)"),
    ("cmd: ", rf"""CMD: ["']((?:(?!" by |' \d\d:){_LINE})*+)"""),  # FastIron, and `show history all`
    ("ui_", rf"_READ_LINE: User '[^'\n]*+', command '({_LINE}*+)"),
    ("ui_cfg_audit", rf"UI_CFG_AUDIT_\w++: User '[^'\n]*+' \w++:? \[({_LINE}*+)"),
    ("command", rf"""[Cc]ommand(?:=| is | )"((?:(?!"(?:[,)`\s])){_LINE})*+)"""),  # VRP, and an applet
    ("executed", rf"executed (?:the )?'((?:(?!' command){_LINE})*+)"),
    ("op=", r"""data="([^"\n]*+)"""),  # AOS-CX accounting
    ("ha_em-", rf"%HA_EM-\d-LOG: [^\s:]++ ?: ({_LINE}*+)"),
    ("(config", rf"\(config[\w/.-]*+\) ?#({_LINE}*+)"),
    ("vty", rf"\n *+\d++ ++(?:vty|con)\S*+ ++(?:\S++ ++){{1,5}}?\d\d:\d\d:\d\d\S*+(?: \d{{4}})? ++({_LINE}*+)"),
)
_CLOSING = r"""(?: \((?:SUCCESS|FAILURE|REDIRECT)\)| <cr>| ?')\s*$"""
_IN_A_SECTION = r"key (?!chain)|auth|token|address|port|timeout|retransmit|single-"


def logged_commands(text: str, gist: str) -> Iterator[tuple[int, str]]:
    """Each command as a configuration would have it, and where that would begin in the text."""
    for cue, pattern in _FRAMES:
        if cue not in gist:
            continue
        for found in regex(pattern, 0).finditer(f"\n{text}"):
            at, commands = found.start(1) - 1, regex(_CLOSING).sub("", found[1])
            if cue == "ui_cfg_audit":
                commands = regex(r"""\](?: (?:"[^"]*+"|\S++) -[->](?= ))?""").sub(_blank, commands, count=1)
            for command in commands.split(" ; "):
                bare = command.lstrip()
                indent = " " if regex(_IN_A_SECTION).match(bare) else ""
                if not bare.startswith(("show ", "display ")):
                    yield at + len(command) - len(bare) - len(indent), indent + bare
                at += len(command) + len(" ; ")


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
