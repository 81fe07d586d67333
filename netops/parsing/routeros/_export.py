"""The statements of `/export`, one row each."""

import re

from netops.parsing.result import NotUnderstood
from netops.parsing.routeros._pairs import split_pairs
from netops.results import Row

_STATEMENT = re.compile(
    r"(?P<menu>/[\w/-]++(?: (?!(?:add|set|remove|enable|disable)\b)[\w-]++)*+)? ?"
    r"(?:(?P<verb>add|set|remove|enable|disable)\b ?"
    r'(?P<item>\[(?:"[^"]*+"|[^\]"])*+\]|"[^"]*+"|[^\s=!]++(?!=))?(?P<pairs>.*))?'
)


def read_export(lines: list[str]) -> list[Row]:
    rows: list[Row] = []
    menu = ""
    for line in re.sub(r"\\\n *", "", "\n".join(lines)).split("\n"):
        if line.startswith(("#error", "#interrupted")):
            raise NotUnderstood  # a menu is missing from this export
        if not line or line.startswith("#"):
            continue
        statement = _STATEMENT.fullmatch(line.strip())
        if not statement or not (menu := statement["menu"] or menu):
            raise NotUnderstood
        if statement["verb"]:
            rows.append({"menu": menu} | _statement(statement["verb"], statement["item"] or "", statement["pairs"]))
    return rows


def _statement(verb: str, item: str, pairs: str) -> Row:
    if verb == "add":
        item, pairs = "", item + pairs
    # Behind a quoted value, leading words such as `blackhole` and `!dst-port` are read as switches.
    return {"verb": verb, "item": item} | split_pairs(f'verb="{verb}" {pairs}')
