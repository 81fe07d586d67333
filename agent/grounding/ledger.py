"""Holding an answer against what was asked and what the tools returned."""

import re
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from agent.errors import TRY_AGAIN
from agent.events import Delta, Event, Evidence, ToolCall, ToolProgress, ToolStart
from agent.grounding.commands import wrong_commands
from agent.grounding.figures import Figure, figures, noun_in, state_in
from agent.grounding.mentions import DeviceNames, Mention, addresses, interface_keys, interfaces, keys_of
from agent.grounding.support import Passage, Table, follows
from agent.messages import Message, ToolRequest
from netops.inventory import Device
from netops.results import SILENT
from netops.rows import cell_text

_KEYS_KEPT = 50_000
_REPORTS_KEPT = 8
_TEXTS_KEPT = 40
_MOST_FIGURES = 200
_ASKED = ""  # in place of a call's id
# Their results are a model's own words, or a skill's examples.
_HEARSAY = ("memory", "load_skill", "delegate_task", "delegate_tasks")
_NO_READING = ("list_devices", *_HEARSAY)
_WORKED_OUT = "look_up"  # code has worded or verified the answer that follows this call
_HOW_MANY = re.compile(r"\b(?:how many|number of|berapa)\b(.*)", re.IGNORECASE)
_ITEM = re.compile(r"^ ?(?:[-*•]|\d+[.)]) ", re.MULTILINE)


class Ledger:
    """Where each value of a conversation was last seen. What a model wrote, a child agent included, proves nothing."""

    def __init__(self) -> None:
        self._sources: OrderedDict[str, str] = OrderedDict()
        self._reports: deque[ToolCall] = deque(maxlen=_REPORTS_KEPT)
        self._calls: list[str] = []
        self._unanswered: dict[str, None] = {}
        self._written: list[str] = []
        self._questions: deque[str] = deque(maxlen=_TEXTS_KEPT)
        self._older: deque[str] = deque(maxlen=_TEXTS_KEPT)  # results of which only the model's part is left
        self._worked_out = False
        self._read: dict[str, list[str]] = {}  # the devices that have answered each call of this turn
        self.readings: deque[str] = deque(maxlen=_REPORTS_KEPT)  # each a call's name, arguments, devices and result
        self.has_read = False  # in this turn
        self.asides: list[str] = []  # what else this turn's calls have told: the inventory, notes and failures

    @property
    def written(self) -> str:
        """All that the model has written in this turn, remarks before a call included."""
        return "".join(self._written)

    def begin(self, question: str) -> None:
        """A question can be long, so it blocks."""
        self._calls, self._unanswered, self._written = [], {}, []
        self._worked_out, self._read, self.has_read, self.asides = False, {}, False, []
        self._questions.append(question)
        self._trust(keys_of(question))

    def resume(self, history: Iterable[Message]) -> None:
        """Take in a stored session. It blocks."""
        requests: dict[str | None, ToolRequest] = {}
        for message in history:
            if message.role == "assistant":
                requests = {call.id: call for call in message.tool_calls}
            elif not (request := requests.get(message.tool_call_id)):
                self._questions.append(message.content)
                self._trust(keys_of(message.content))
            elif request.name not in _HEARSAY and not message.content.endswith(TRY_AGAIN):
                # The stored text does not tell a row from an echo.
                self._trust(keys_of(message.content) - _echoes(request.arguments), request.id)
                self._older.append(message.content)
                if request.name not in _NO_READING and not all(map(_is_failure, message.content.splitlines())):
                    self.readings.append(f"{request.name} {request.arguments}\n{message.content}")

    def _trust(self, keys: set[str], call_id: str = _ASKED) -> None:
        for key in keys:
            earlier = self._sources.pop(key, _ASKED)
            self._sources[key] = call_id or earlier
        while len(self._sources) > _KEYS_KEPT:
            self._sources.popitem(last=False)

    def observe(self, event: Event) -> None:
        """An event of the turn."""
        if isinstance(event, Delta):
            self._written.append(event.content)
        elif isinstance(event, ToolStart):
            self._written.append("\n")
        elif isinstance(event, ToolProgress):
            self._trust(keys_of(event.device), event.id)  # a result need not repeat which devices were read
            if event.status in SILENT:
                self._unanswered[event.device] = None
                self.asides.append(f"{event.device} is down or unreachable, which is a problem.")
            else:
                self._read.setdefault(event.id, []).append(event.device)
        elif isinstance(event, ToolCall) and event.state in ("ok", "failed") and event.result:
            self._calls += [event.id] if event.report.summary or event.report.sections or event.state == "ok" else []
            self._note_reading(event)
            if event.name not in _HEARSAY:
                self._trust(keys_of(event.result) - _echoes(event.arguments), event.id)
                self.keep(event)

    def _note_reading(self, call: ToolCall) -> None:
        self._worked_out |= call.name == _WORKED_OUT
        gave = call.state == "ok" or any(section.rows or section.text for section in call.report.sections)
        if gave and call.name not in _NO_READING:
            self.has_read = True
            self.readings.append(f"{call.name} {call.arguments} {' '.join(self._read.get(call.id, ()))}\n{call.result}")
        elif call.name == "memory" or call.name not in _HEARSAY:
            self.asides.append(call.result)

    def keep(self, call: ToolCall) -> None:
        """A whole result, of which the model saw a part or nothing."""
        if len(self._reports) == _REPORTS_KEPT:
            self._older.append(self._reports[0].result)
        self._reports.append(call)

    def weigh(
        self, answer: str, devices: Iterable[str], factual: Sequence[str] = (), inventory: Sequence[Device] = ()
    ) -> Evidence:
        """`factual` are those of its sentences whose figures are checked. It may search large results, so it blocks."""
        mentions = [*addresses(answer), *interfaces(answer), *DeviceNames(devices).mentions(answer)]
        sources = {each.key: self._sources[each.key] for each in mentions if each.key in self._sources}
        missing = {each.key for each in mentions} - sources.keys()
        for call in reversed(list(self._reports)):
            found = _keys_in(call)
            while missing and (keys := next(found, None)) is not None:
                sources |= dict.fromkeys(missing & keys, call.id)
                missing -= keys
        doubted = [each for each in mentions if each.key in missing]
        if not self._worked_out:
            doubted += [*self._unfounded(answer, factual, inventory), *self._wrong_commands(answer, inventory)]
        unverified = dict.fromkeys(each.text for each in sorted(doubted, key=attrgetter("at")))
        calls = dict.fromkeys(filter(None, [*self._calls, *sources.values()]))
        return Evidence(tuple(calls), tuple(unverified), tuple(sorted(self._unanswered)))

    def _unfounded(self, answer: str, factual: Sequence[str], inventory: Sequence[Device]) -> Iterator[Mention]:
        said = [(figure, sentence) for sentence in factual for figure in figures(sentence)][:_MOST_FIGURES]
        if len(said) == 1 and self._questions:
            said = [(_as_asked(said[0][0], self._questions[-1].partition("\n")[0]), said[0][1])]
        doubted = [each for each in said if not _counts_its_own(*each, answer, inventory)]
        for source in self._figure_sources(inventory) if doubted else ():
            doubted = [each for each in doubted if not source.bears_out(*each)]
        sound = [each[0] for each in said if each not in doubted]
        for figure, sentence in doubted:
            if figure.kind in ("version", "name") or figure.up is not None or not follows(figure, sound):
                yield Mention("figure", figure.text, figure.text, max(0, answer.find(sentence[:20])) + figure.at)

    def _figure_sources(self, inventory: Sequence[Device]) -> Iterator[Passage | Table]:
        yield from (Passage(text, is_asked=True) for text in self._questions)
        rows = [
            {"device": each.name, "platform": each.platform, "site": each.site, "role": each.role} for each in inventory
        ]
        yield Table(rows, nouns=("device", "site"))
        for call in reversed(list(self._reports)):
            report = call.report
            titles = (section.title for section in report.sections)
            remarks = "\n".join([report.summary, *report.problems, *titles, getattr(report, "digest", "")])
            yield Passage(remarks if report.sections else call.result or remarks)
            for section in report.sections:
                if section.rows is None:
                    yield from (Passage(section.text), Table.of_lines(section.text))
                else:
                    yield Table(section.rows)
            if len(tables := [section.rows for section in report.sections if section.rows]) > 1:
                yield Table([row for rows in tables for row in rows])
        yield from map(Passage, self._older)

    def _wrong_commands(self, answer: str, inventory: Sequence[Device]) -> Iterator[Mention]:
        """A line that the user or a result gave stands, unless the result only echoes the model's call."""
        question = self._questions[-1] if self._questions else ""
        for each in wrong_commands(answer, question, {device.name: device.platform for device in inventory}):
            calls = (call for call in self._reports if call.state == "ok" or each.key not in call.arguments.casefold())
            given = (f"{call.result} {call.arguments} {call.report.rows[:_MOST_FIGURES]}" for call in calls)
            if not any(each.key in text.casefold() for text in (question, *given)):
                yield each


def _as_asked(figure: Figure, question: str) -> Figure:
    """The only number in an answer to "How many free ports?" counts those."""
    if figure.kind not in ("number", "count") or figure.noun or not (asked := _HOW_MANY.search(question)):
        return figure
    up = state_in(asked[1]) if figure.up is None else figure.up
    return replace(figure, kind="count", noun=noun_in(asked[1]), up=up) if noun_in(asked[1]) else figure


def _is_failure(line: str) -> bool:
    return line.startswith("FAILED")


def _counts_its_own(figure: Figure, sentence: str, answer: str, inventory: Sequence[Device]) -> bool:
    """Whether it is the number of things that the answer goes on to name, each of which is checked itself."""
    if figure.kind != "count":
        return False
    names = DeviceNames(device.name for device in inventory)
    named = {"port": interfaces, "address": addresses, "device": names.mentions}
    finders = [named[figure.noun]] if figure.noun in named else named.values()
    sizes = {len({each.key for each in find(text)}) for find in finders for text in (sentence, answer)}
    return any(figure.fits(size) for size in {*sizes, len(_ITEM.findall(answer))} if size)


def _echoes(arguments: str) -> set[str]:
    """The addresses and ports that a call asked about. "10.9.9.9 was not found" does not bear one out; a row does."""
    return {each.key for each in addresses(arguments)} | interface_keys(arguments)


def _keys_in(call: ToolCall) -> Iterator[set[str]]:
    report = call.report
    remarks = [report.summary, *report.problems, *(section.title for section in report.sections)]
    # A person's own arguments count as a question does.
    yield keys_of("\n".join(remarks)) - (_echoes(call.arguments) if call.result else set())
    for section in report.sections:
        # A large table repeats most of its cells.
        yield keys_of("\n".join({cell_text(value) for row in section.rows or () for value in row.values()}))
        yield keys_of(section.text)
