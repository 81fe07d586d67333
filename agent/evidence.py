"""Holding an answer against what was asked and what the tools returned."""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from operator import attrgetter

from agent.events import Delta, Event, Evidence, ToolCall, ToolProgress, ToolStart
from agent.mentions import DeviceNames, addresses, interfaces, keys_of
from agent.messages import Message
from netops.report import Report
from netops.rows import cell_text

_KEYS_KEPT = 50_000
_REPORTS_KEPT = 8
_ASKED = ""  # in place of a call's id
_ANSWERED = ("ok", "refused", "device_error")  # the last two are faults of the command
# Their results are a model's own words, or a skill's examples.
_HEARSAY = ("memory", "load_skill", "delegate_task", "delegate_tasks")


class Ledger:
    """Where each value of a conversation was last seen. What a model wrote, a child agent included, proves nothing."""

    def __init__(self) -> None:
        self._sources: OrderedDict[str, str] = OrderedDict()
        self._reports: deque[ToolCall] = deque(maxlen=_REPORTS_KEPT)
        self._calls: list[str] = []
        self._unanswered: dict[str, None] = {}
        self._written: list[str] = []

    @property
    def written(self) -> str:
        """All that the model has written in this turn, remarks before a call included."""
        return "".join(self._written)

    def begin(self, question: str) -> None:
        """A question can be long, so it blocks."""
        self._calls, self._unanswered, self._written = [], {}, []
        self._trust(question)

    def resume(self, history: Iterable[Message]) -> None:
        """Take in a stored session. It blocks."""
        hearsay: set[str] = set()
        for message in history:
            if message.role == "assistant":
                hearsay = {call.id for call in message.tool_calls if call.name in _HEARSAY}
            elif message.tool_call_id not in hearsay:
                self._trust(message.content, message.tool_call_id or _ASKED)

    def _trust(self, text: str, call_id: str = _ASKED) -> None:
        for key in keys_of(text):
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
            self._trust(event.device, event.id)  # a result need not repeat which devices were read
            if event.status not in _ANSWERED:
                self._unanswered[event.device] = None
        elif isinstance(event, ToolCall) and event.state in ("ok", "failed") and event.result:
            self._calls += [event.id] * bool(event.report.summary or event.report.sections or event.state == "ok")
            if event.name not in _HEARSAY:
                self._trust(event.result, event.id)
                self.keep(event)

    def keep(self, call: ToolCall) -> None:
        """A whole result, of which the model saw a part or nothing."""
        self._reports.append(call)

    def weigh(self, answer: str, devices: Iterable[str]) -> Evidence:
        """It may search large results, so it blocks."""
        mentions = [*addresses(answer), *interfaces(answer), *DeviceNames(devices).mentions(answer)]
        sources = {each.key: self._sources[each.key] for each in mentions if each.key in self._sources}
        missing = {each.key for each in mentions} - sources.keys()
        for call in reversed(list(self._reports)):
            for text in _texts(call.report):
                if not missing:
                    break
                sources |= dict.fromkeys(missing & keys_of(text), call.id)
                missing -= sources.keys()
        unverified = dict.fromkeys(each.text for each in sorted(mentions, key=attrgetter("at")) if each.key in missing)
        calls = dict.fromkeys(filter(None, [*self._calls, *sources.values()]))
        return Evidence(tuple(calls), tuple(unverified), tuple(sorted(self._unanswered)))


def _texts(report: Report) -> Iterator[str]:
    yield "\n".join([report.summary, *report.problems])
    for section in report.sections:
        # A large table repeats most of its cells.
        cells = {cell_text(value) for row in section.rows or () for value in row.values()}
        yield "\n".join([section.title, *cells])
        yield section.text
