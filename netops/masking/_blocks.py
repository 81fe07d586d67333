"""Secrets that span lines, or that only the lines around them give away."""

import re
from collections.abc import Iterator

from netops.masking._labels import assigned_value
from netops.masking._names import is_secret_title
from netops.masking._spans import VALUE, Span, regex, value_span
from netops.masking._tables import is_routeros_header, routeros_cells

_LINES = re.IGNORECASE | re.MULTILINE
_COMMUNITY_MENU = r"(?<![\w-])snm?p?[ /]++c(?:o(?:m(?:m(?:u(?:n(?:i(?:ty?)?)?)?)?)?)?)?(?![\w-])"
_BREAK = r"(?:\s|\\[rn])"

# A cue with no digit, and a pattern whose groups are secrets.
_BLOCKS = (
    (
        "private key",
        rf"-----? ?BEGIN [A-Z\d ]{{0,30}}PRIVATE KEY(?: BLOCK)? ?-----?{_BREAK}*+"
        rf"((?:{_BREAK}*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+|[\w+/=]{{16,}}+"
        rf"|[\w+/=]++(?=[ \t]*+(?:[\r\n\\\"]|-----|\Z))))++)",
    ),
    ("static key", r"-----BEGIN OpenVPN Static key V1-----\s*+((?:\s*+[\da-f]{16,}+)++)"),
    ("private-lines", r"^Private-Lines: \d+\s++((?:\s*+[\w+/=]{4,}+(?=\r?$))++)"),
    # Huawei's ciphertext holds any printable character, and is long enough to be wrapped.
    *(
        (mark, rf"({re.escape(mark)}(?:\S|\r?\n *+){{8,600}}?{re.escape(mark)})")
        for mark in ("%^%#", "%@%@", "%$%$", "%#%#", "%+%#", "@%@%")
    ),
    ("community name", r"^[ \t]*+Community name ?:[^\n]*+\n[ \t]*+Group name ?: ?(\S++)"),
    ("security name", r"^[ \t]*+Security name[ \t]*+: ?(\S++)(?=(?:[^\n]*+\n){1,4}?[ \t]*+Version[ \t]*+: ?v[12])"),
    # A row of `/snmp community print` that has lost its header.
    *(
        (cue, rf"^ *+\d++ ++(?:[*XD]{{1,2}} ++){{0,2}}(\S++) ++[\da-f.:]++/\d\S*+ ++{security} ++(?:yes|no)\b")
        for cue, security in (("none ", "none"), ("zed ", "authorized"), ("vate ", "private"))
    ),
    # A script's answer to a password prompt.
    ("pattern", r'pattern "[^"\n]{0,40}?(?:assword|ecret)[^\n]*+\n[^\n]{0,80}?cli command (?!"\$)("[^"\n]*+")'),
    ("expect", r'\bexpect [^\n]{0,40}?assword[^\n]{0,40}?\s{1,80}+send (?:-- )?"(?!\$)([^"\n]+?)(?:\\[rn])?"'),
    # Elsewhere, a number after `key` names a key.
    ("server ", r"^(?:tacacs|radius) server [^\n]*+\n(?: [^\n]*+\n){0,8}? ++key (\d++)(?=\r?$)"),
    ("<community>", r"<community>\s*+<name>([^<\n]++)</name>(?!\s*+<(?:members|invert-match)>)"),
    ("<trap-group>", r"<trap-group>\s*+<name>([^<\n]++)</name>"),
    ('"authorization"', r'"name" ?: ?("[^"\n]*+"),\s*+(?:"view" ?: ?"[^"\n]*+",\s*+)?"authorization" ?:'),
)


def block_secrets(text: str, gist: str, command: str) -> Iterator[Span]:
    for cue, pattern in _BLOCKS:
        if cue in gist:
            # A pattern that starts with a line break is sought far more quickly than one that starts with `^`.
            quick = pattern.replace("^", "\n", 1) if pattern.startswith("^") else pattern
            for found in regex(quick, _LINES).finditer(f"\n{text}"):
                yield value_span(text, found.start(1) - 1, found.end(1) - 1)
    if "communit" in gist:
        yield from _junos_communities(text, command)
    if "name" in gist:
        yield from _routeros_communities(text, gist, command)
    if "value" in gist and ("VALUE" in text or regex(r"(?<![\w-])env").search(command)):
        yield from _routeros_variables(text, command)


def _routeros_variables(text: str, command: str) -> Iterator[Span]:
    """A table of variables, whose names tell which values are secret."""
    if not regex(r"(?<![\w-])env").search(command) and not regex(r"# ++(?:[A-Z]++ ++){1,3}VALUE", 0).search(text):
        return
    columns = 2 if regex(r"# ++(?:[A-Z]++ ++){2}VALUE", 0).search(text) else 1
    for row in regex(r"^ *+\d++ ++([^\r\n]*+)", _LINES).finditer(text):
        *names, value = row[1].split(None, columns) or [""]
        if any(map(is_secret_title, names)):
            yield value_span(text, row.end() - len(value), row.end() - len(value) + len(value.rstrip()))


def _junos_communities(text: str, command: str) -> Iterator[Span]:
    """`community NAME;` is a secret under `snmp`, and a BGP community's name anywhere else."""
    inside = asked = bool(regex(r"\bconf\w* +snm?p?\b").search(command))
    # Where a filter has dropped `snmp {`, the depth tells: a policy's communities stand deeper.
    if "|" in command and "polic" not in command:
        for line in regex(rf"^    community (?=.*;)({VALUE})(?:(?<=;)|;)(?=\r?$)", _LINES).finditer(text):
            yield _without_semicolon(text, *line.span(1))
    for group in regex(r"^( ++)snmp {\r?(?:\n\1 [^\n]*+)++", _LINES).finditer(text):
        for line in regex(rf"^ ++community ({VALUE})", _LINES).finditer(text, *group.span()):
            yield _without_semicolon(text, *line.span(1))
    if not inside and "snmp" not in text:
        return
    for line in regex(
        rf"^(?:\[edit )?([\w-]++)(?: {{|[^\n]*\])|^[-+]?[ \t]*+(?:set |inactive: )?community ({VALUE})", _LINES
    ).finditer(text):
        if line[1]:
            inside = line[1] == "snmp" or asked
        elif inside and line[2].lower().rstrip(":") not in ("name", "index", "securityname", "string", ""):
            yield _without_semicolon(text, *line.span(2))


def _without_semicolon(text: str, start: int, end: int) -> Span:
    return value_span(text, start, end - (text[end - 1] == ";"))


def _routeros_communities(text: str, gist: str, command: str) -> Iterator[Span]:
    """RouterOS calls a community `name`. The command, a menu line above, or the other properties show it to be one."""
    asked = bool(regex(_COMMUNITY_MENU).search(command))
    if not (asked or "-access" in gist or ("sn" in gist and regex(_COMMUNITY_MENU).search(text))):
        return
    inside = asked
    # One match for each line with its wrapped continuation, so that a record's properties are seen together.
    for record in regex(r"^[^\n]++(?:\n[ \t]{3,}+(?![\d#])[^\n]*+)*+", _LINES).finditer(text):
        start, end = record.span()
        line = record[0].partition("\n")[0].rstrip("\r")
        named = bool(regex(_COMMUNITY_MENU).search(record[0]))
        if regex(r"\s*+(?:[-+] ?)?/|\[[^\]\n]{1,80}\] ?[/>]").match(line):
            inside = named
        if is_routeros_header(line):
            if inside or regex(r"(?:READ|WRITE)-A|ADDRESSES +SECURITY").search(line):
                yield from routeros_cells(text, start, start + len(line), also="NAME")
        elif inside or named or regex(r"(?:read|write)-access[=:]").search(record[0]):
            for name in regex(r"(?<![\w.-])name(?:[=~]|: ++([^\r\n]*[^\s]))").finditer(text, start, end):
                if name[1]:
                    yield Span(*name.span(1))
                    continue
                rest = regex(r"[^\r\n]{0,2000}").match(text, name.end())
                lead = text[max(start, name.start() - 60) : name.start()]
                if rest and (span := assigned_value(text, name.end(), rest.end(), "mikrotik_routeros", lead)):
                    yield span
