"""Telling a sentence about a secret from a statement that sets one."""

from netops.masking._spans import regex


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GRAMMAR = word_set("""
    the an is are was were be been being has have had does did doesn't didn't isn't wasn't can can't cannot could
    should would will won't must might what what's which why how where when who whose my our your their his her its
    it's i we you they me it this that these those please and but because if of for with about""")

_ORDINARY = _GRAMMAR | word_set("""
    a or not no yes on in at to from by as so too also still now then there here again only just ever never always
    do don't may need needs work works match matches mismatch differ differs look looks seem seems go goes get gets
    wrong right correct incorrect invalid valid bad good fine ok okay weak strong long short same different empty blank
    unknown unset set sent shown hidden known lost gone kept safe secure old new null none true false present absent
    change changes reset expiry expires expire failure failures fails fail error errors prompt prompts policy policies
    line lines command commands string strings value values name names list lists type types field fields file files
    setting settings config configuration statement entry entries option login auth authentication manager rotation
    recovery length hash hashes attempt attempts check try use uses one any all each both either some more less
    before after without via per into over under than instead anywhere everywhere today yesterday first last
    missing working failing pending being using matching nothing something unavailable available necessary optional
    mandatory sensitive plaintext cleartext default up down out off enable disable successful success mode
    read-only read-write ro rw type-5 type-7 type-8 type-9""")

_CONFIG_HEADS = word_set("""
    aaa apply area area-password authentication authentication-key bfd client crypto domain-password enable
    encrypted-password glbp hsrp hwtacacs-server ip ipv6 isis key key-string ldap-server local-user mpls neighbor no
    ntp ntp-service ospf ospfv3 passwd password peer ppp pre-shared-key radius-server rip secret security server
    server-private set snmp snmp-agent snmp-server snmpv3 standby super tacacs-server undo user username vrrp vtp""")

_DEVICE_ROLES = word_set("sw switch rtr router core dist edge access agg ap fw gw leaf spine wlc")


def is_ordinary(value: str) -> bool:
    """Whether `value` is a word that follows "password" and its kin in a sentence."""
    word = value.lower().strip(".,;:?!()")
    return not word or word in _ORDINARY or (word.isalpha() and len(word) > 4 and word.endswith(("ed", "ly")))


def looks_secret(value: str) -> bool:
    """Whether `value` is no plain word: it is quoted, or mixes letters with digits, symbols or inner capitals."""
    word = value.strip(".,;:?!()")
    if (
        len(word) < 4
        or word.lower() in _ORDINARY
        or regex(r"\d*+[.:/][\d.:/]*+|[~.]?/.*|\d{1,3}|snmp\w*|802\.1x|(?:sha|aes)-?\d+").fullmatch(word)
    ):
        return False
    return not regex(r"(?:[A-Z]?[a-z]+|[A-Z]+s?)(?:[-'/](?:[A-Z]?[a-z]+|[A-Z]+))*", 0).fullmatch(word)


def names_a_host(value: str, after: str, from_device: bool) -> bool:
    """Whether `value`, after "password" or its kin in a sentence or a description, is a name like `lab-sw-2`."""
    name = value.rstrip(".,;:?!)")
    if not regex(r"[a-z]++(?:-[a-z]++){0,4}-\d{1,2}(?:\.[a-z-]++){0,4}", 0).fullmatch(name):
        return False
    is_subject = regex(r" (?:uses|sends|accepts|expects|advertises)\b").match(after)
    return from_device or bool(is_subject) or not _DEVICE_ROLES.isdisjoint(name.split("-"))


def in_free_text(before: str) -> bool:
    """Whether what follows `before` in a line of configuration is its author's own words."""
    return bool(regex(r"(?!\s*user).*(?<!\S)(?:description|port-name|snmp-server (?:location|contact)) ").match(before))


def is_statement(line: str, from_device: bool) -> bool:
    """Whether `line` is configuration, as opposed to a description, a log message or someone's words."""
    words = line[:400].lower().split()
    if not words or regex(r"^\W*(?:description|remark|banner|name)\b|%[\w-]{1,40}-\d-\w|\d:\d\d:\d\d").search(
        line[:400]
    ):
        return False
    if regex(r"\s*[A-Z][a-z]", 0).match(line):
        return False
    if words[0] in _CONFIG_HEADS and from_device:
        return True
    if not from_device and line.startswith(("key ", "secret ")):
        return len(words) == 3 and words[1].isdigit()
    if not _GRAMMAR.isdisjoint(words) or words[-1].endswith("?"):
        return False
    return words[0] in _CONFIG_HEADS or (from_device and line.lstrip()[0].islower())
