"""RouterOS below the menu path: its scripting characters, and the arguments of the commands that read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from netops.guard.verdict import Objection, Rule
from netops.guard.vocabulary import fits, resolve

_STRING = r'"(?:[^"\\]|\\.)*"'
# The one substitution that is allowed: it can only list items of the menu at hand.
_FIND = r'\[ ?find(?: where)?(?: !?[a-z][\w-]*(?:(?:!?=|~)(?:\w[\w.-]*|"[\w .,^|*-]*"))?){0,8} ?\]'
_WORD = re.compile(rf"(?:{_STRING}|{_FIND}|[^ ])++")
_INERT = re.compile(rf"{_STRING}|{_FIND}")
_ITEMS = re.compile(rf"{_FIND}|(?:{_STRING}|[\w*][\w.*:@+/-]*|<[\w.@-]+>|,)++")
_TERM = re.compile(r"(?<![\w.:/*-])([a-z.][\w.-]*+) *(=?)", re.IGNORECASE)
_COMMAND_IN_TERM = re.compile(r"(?<![\w:./])(?:/|:(?!:))|(?<![\w.])\.\.")


def split_words(command: str) -> list[str]:
    return _WORD.findall(command)


def judge_characters(command: str) -> None:
    bare = _INERT.sub(lambda inert: "_" * len(inert[0]), command)
    if found := re.search(r"""[;\[\]{}$`\\"#']""", bare):
        reasons = {";": "`;` starts a second command.", '"': "A quote is left open."}
        reason = reasons.get(found[0], f"`{found[0]}` outside double quotes is script syntax, which can run commands.")
        whole_words = command[: found.start()] if found[0] == ";" else command[: bare.rfind(" ", 0, found.start()) + 1]
        raise Objection(reason, whole_words)
    # `$"` can also open a variable's name, after which it is unclear what is quoted.
    if found := re.search(r'\$[\[({]|(?<!\\)(?:\\\\)*+\$(?:[^"|)]|".*[;\[{])', command):
        reason = "`$` substitutes a variable or runs a command, even inside quotes."
        raise Objection(reason, command[: bare.rfind(" ", 0, found.start()) + 1])
    if bare.count("(") != bare.count(")"):
        raise Objection("A parenthesis is left open, so the device would wait for more.", command.partition("(")[0])


class Arguments:
    def __init__(self, whitelist: Mapping[str, Any]) -> None:
        self._allowed: dict[str, list[str]] = {verb: names.split() for verb, names in whitelist["arguments"].items()}
        self._refused: dict[str, str] = {
            name: reason for reason, names in whitelist["refused_arguments"].items() for name in names.split()
        }
        self._secret_property = re.compile(whitelist["secret_properties"], re.IGNORECASE)
        self._by_menu: list[dict[str, Any]] = whitelist["refused_by_menu"]

    def keywords(self, kind: str) -> list[str]:
        return sorted(self._allowed[kind])

    def spell(self, kind: str, words: Sequence[str]) -> list[str]:
        spelled: list[str] = []
        for word in words:
            name, equals, value = word.partition("=")
            found = [] if "where" in spelled or (kind == "monitor" and not equals) else self._fits(kind, name + equals)
            spelled.append(found[0] + value if len(found) == 1 else "once" if word.lower() == "once" else word)
        return spelled

    def judge(self, menu: str, verb: str, kind: str, words: Sequence[str]) -> None:
        """`kind` says whose arguments the verb takes: those of print, export or monitor."""
        start = f"{menu} {verb}" if menu != "/" else f"/{verb}"
        items = 0
        for index, word in enumerate(words):
            without = " ".join([start, *words[:index], *words[index + 1 :]])
            name, equals, value = word.partition("=")
            found = self._fits(kind, name + equals)
            if refused := [argument for argument in found if argument in self._refused]:
                raise self._refusal(name + equals, refused[0], without)
            if found == ["where"]:
                self._judge_condition(" ".join(words[index + 1 :]), " ".join([start, *words[:index]]))
                break
            if kind == "monitor" and _ITEMS.fullmatch(word) and word.lower() not in self._allowed[kind]:
                items += 1
                if items > 1:
                    raise Objection(f"`{word}` is not an allowed argument of {verb}. Join names with commas.", without)
                continue
            if not found or (equals and not _ITEMS.fullmatch(value.lstrip(".!").replace(",.", ",").replace("/", ""))):
                as_condition = " ".join([start, *words[:index], "where", *words[index:]]) if equals else ""
                raise Objection(f"`{word}` is not an allowed argument of {verb}.", as_condition, without)
            items += found in (["numbers="], ["interface="])
            self._judge_secrecy(menu, found, value, without)
        if kind == "monitor":
            if "once" not in map(str.lower, words):
                raise Objection(f"Without `once`, {verb} never ends.", " ".join([start, *words, "once"]))
            if not items and menu.startswith("/interface") and not menu.endswith(" server"):
                named = f"{start} {'[find]' if verb != 'monitor-traffic' else 'aggregate'} once"
                raise Objection(f"Without a name or number, {verb} asks for one and waits.", named)

    def rules(self) -> Iterator[Rule]:
        for reason in dict.fromkeys(self._refused.values()):
            names = [name for name in self._refused if self._refused[name] == reason]
            yield Rule("deny", f"... {', '.join(names)}", f"It {reason}.")
        yield Rule("deny", "... proplist=, group-by=, where", "Only when they name a property that holds a secret.")
        for entry in self._by_menu:
            commands = f"{', '.join(entry['menus'])} ... {', '.join(entry['arguments'].split())}"
            yield Rule("deny", commands, f"It {entry['it']}.")

    def _fits(self, kind: str, typed: str) -> list[str]:
        """The arguments that `typed` may be. Those that take a value end with `=`, as does `typed` if it has one."""
        name = typed.removesuffix("=")
        known = [*self._allowed.get(kind, ()), *self._refused]
        alike = [argument.removesuffix("=") for argument in known if argument.endswith("=") == (name != typed)]
        return [argument + typed[len(name) :] for argument in fits(name, alike)]

    def _refusal(self, typed: str, argument: str, instead: str) -> Objection:
        subject = f"`{argument}`" if typed.lower() == argument else f"`{typed}` can mean `{argument}`, which"
        return Objection(f"{subject} {self._refused[argument]}.", instead)

    def _judge_condition(self, condition: str, before: str) -> None:
        bare = re.sub(_STRING, '""', condition)
        if not bare:
            raise Objection("`where` needs a condition.", before)
        if _COMMAND_IN_TERM.search(bare) or "[" in bare or re.search(r"\||&", re.sub(r"\|\||&&", "", bare)):
            raise Objection("The condition holds something that may be a command. Put values in quotes.", before)
        for term in _TERM.finditer(bare):
            if not term[2] and bare.endswith(("=", "~"), 0, term.start()):
                continue
            # Whether an argument still counts after `where` depends on the release.
            if refused := self._fits("", term[1] + term[2]):
                raise self._refusal(term[1] + term[2], refused[0], before)
            if self._secret_property.search(term[1]):
                raise Objection(f"A condition on `{term[1]}` would give the secret away piece by piece.", before)

    def _judge_secrecy(self, menu: str, found: Sequence[str], value: str, without: str) -> None:
        names = re.split('[,"]', value) if {"proplist=", "group-by="} & set(found) else []
        if secret := next(filter(self._secret_property.search, names), None):
            raise Objection(
                f"Picking out `{secret}` can part a secret from the keyword by which it is masked.", without
            )
        for entry in self._by_menu:
            if menu in entry["menus"] and (argument := resolve(found[0], entry["arguments"].split())):
                raise Objection(f"On {menu}, `{argument}` {entry['it']}.", without)
