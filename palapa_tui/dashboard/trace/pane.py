"""The live tree of calls."""

import time
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from agent.events import Event, ToolCall, ToolProgress, ToolStart
from netops.report import Report
from netops.rows import cell_text
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.call import BUDGET, KEPT, TracedCall, describe_call
from palapa_tui.dashboard.calls.operation_call import OperationCall
from palapa_tui.dashboard.widgets.ages import is_old
from palapa_tui.dashboard.widgets.messages import OpenCall
from palapa_tui.dashboard.widgets.pane import Pane
from palapa_tui.dashboard.widgets.text import Note, progress_bar, toast

_LISTED = 15  # devices under a call that answered, and as many again that did not
_EMPTY = "Each call shows here as it runs. Enter opens one."
_SYMBOLS = {"ok": "✓", "failed": "✗", "denied": "⊘", "invalid": "✗", "cancelled": "■"}


class _Entry(NamedTuple):
    call: TracedCall
    device: str = ""


class _Calls(Tree[_Entry]):
    ICON_NODE, ICON_NODE_EXPANDED = "▸ ", "▾ "
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select_cursor", "Open", id="trace.open"),
        Binding("space", "toggle_node", "Fold", id="trace.fold"),
        Binding("j", "cursor_down", "Down", show=False, id="trace.down"),
        Binding("k", "cursor_up", "Up", show=False, id="trace.up"),
        Binding("g", "scroll_home", "First call", show=False, id="trace.first"),
        Binding("G", "scroll_end", "Last call", show=False, id="trace.last"),
    ]

    def render_label(self, node: TreeNode[_Entry], base_style: Style, style: Style) -> Text:
        label = super().render_label(node, base_style, style if self.has_focus else Style())
        if not node.allow_expand and node.parent is self.root:
            label = Text.assemble(("  ", base_style), label)
        label.truncate(max(20, self.size.width - 1 - self.guide_depth * _depth(node)), overflow="ellipsis")
        return label


class TracePane(Pane):
    BORDER_TITLE = "Trace"

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._calls = _Calls("")
        self._calls.show_root = self._calls.auto_expand = False
        self._calls.guide_depth = 3
        self._note = Note(_EMPTY)
        self._live: list[TracedCall] = []
        self._branches: dict[TracedCall, TreeNode[_Entry]] = {}  # oldest first
        self._dates: dict[TracedCall, str] = {}
        backend.observers.append(self._follow)
        backend.feed.observers.append(self._date_the_old)

    def compose(self) -> ComposeResult:
        yield self._note
        yield self._calls

    def on_mount(self) -> None:
        self.set_interval(0.2, self._tick)
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._relabel())

    def on_resize(self) -> None:
        self._relabel()
        self.call_after_refresh(self._keep_cursor_in_view)

    def open_call(self, call_id: str) -> bool:
        """Open the page of the latest call with this id. False, and the user is told, if it is no longer kept."""
        call = next((each for each in reversed(self._branches) if each.start.id == call_id), None)
        if call:
            self.app.post_message(OpenCall(call))
        else:
            toast(self.app, f"The trace keeps the last {KEPT} calls. `palapa audit` has the older ones.")
        return call is not None

    def restore(self, stored: Sequence[TracedCall]) -> None:
        """List a resumed session's calls, in place of those that have ended."""
        for top in list(self._calls.root.children):
            self._drop(top)
        nodes: dict[str | None, TreeNode[_Entry]] = {}
        for call in stored:
            nodes[call.start.id] = self._add(call, nodes.get(call.start.parent, self._calls.root))
        self._note.say("" if self._branches else _EMPTY)

    def source_of(self, report: Report) -> tuple[OperationCall | None, float | None]:
        """The operation that gave this very report, and when."""
        for call in reversed(self._branches):
            if call.end and call.end.report is report:
                return OperationCall.of_call(call.start.name, call.start.arguments), call.read_at
        return None, None

    def on_tree_node_selected(self, event: Tree.NodeSelected[_Entry]) -> None:
        if entry := event.node.data:
            self.app.post_message(OpenCall(*entry))

    def _follow(self, event: Event) -> None:
        if isinstance(event, ToolStart):
            self._begin(event)
        elif isinstance(event, ToolProgress) and (call := self._live_call(event.id)):
            self._hear(call, event)
        elif isinstance(event, ToolCall):
            call = self._live_call(event.id) or self._begin(
                ToolStart(event.id, event.name, event.arguments, event.parent)
            )
            self._live.remove(call)
            self._end(call, event)

    def _live_call(self, call_id: str | None) -> TracedCall | None:
        return next((each for each in reversed(self._live) if each.start.id == call_id), None)

    def _begin(self, start: ToolStart) -> TracedCall:
        self._note.say("")
        call, above = TracedCall(start), self._live_call(start.parent)
        parents = {each.start.parent for each in self._live} | {start.parent}
        for other in self._live:
            if other.start.id not in parents:
                other.in_company = call.in_company = True
        self._live.append(call)
        self._add(call, self._branches[above] if above else self._calls.root)
        return call

    def _add(self, call: TracedCall, parent: TreeNode[_Entry]) -> TreeNode[_Entry]:
        parent.allow_expand = True
        node = self._branches[call] = parent.add(self._label(call), _Entry(call), expand=True, allow_expand=False)
        if not self._calls.has_focus:
            self.call_after_refresh(self._reveal, node)
        return node

    def _hear(self, call: TracedCall, progress: ToolProgress) -> None:
        call.progress, node, device, ok = progress, self._branches[call], progress.device, progress.status == "ok"
        if (before := call.devices.get(device)) and (ok or before != "ok"):  # a call may ask in several rounds
            return
        call.devices[device] = progress.status
        call.failed += not ok
        for leaf in [each for each in node.children if before and each.data == (call, device)]:
            leaf.remove()
        if (len(call.devices) - call.failed if ok else call.failed) <= _LISTED:
            node.allow_expand = True
            label = Text(cell_text(f"✓ {device}" if ok else f"✗ {device} {progress.status}"))
            node.add_leaf(label, _Entry(call, device), before=None if ok or not node.children else 0)

    def _end(self, call: TracedCall, end: ToolCall) -> None:
        call.finish(end)
        node = self._branches[call]
        if call.failed:  # the branch stays open, so it is cut down to the failures
            for leaf in list(node.children):
                if leaf.data and call.devices.get(leaf.data.device) == "ok":
                    leaf.remove()
            if call.failed > _LISTED:
                node.add_leaf(Text(f"✗ and {call.failed - _LISTED:,} more"), _Entry(call))
            if answered := len(call.devices) - call.failed:
                node.add_leaf(Text(f"✓ {answered:,} answered"), _Entry(call))
        elif len(call.devices) > _LISTED:
            node.add_leaf(Text(f"✓ and {len(call.devices) - _LISTED:,} more"), _Entry(call))
        node.set_label(self._label(call))
        if call.devices and not call.failed:
            node.collapse()
        self._forget(call)

    def _forget(self, latest: TracedCall) -> None:
        for top in list(self._calls.root.children):
            if len(self._branches) <= KEPT:
                break
            if latest not in _calls_in(top):
                self._drop(top)
        weight = sum(call.weight for call in self._branches)
        for call in sorted(self._branches, key=lambda call: call.weight < BUDGET / KEPT):  # the big ones, oldest first
            if weight > BUDGET and call is not latest:
                weight -= call.weight
                call.shorten()

    def _drop(self, top: TreeNode[_Entry]) -> None:
        """Unless a call in it is still running."""
        within = list(_calls_in(top))
        if all(call.end for call in within):
            for call in within:
                del self._branches[call]
            top.remove()

    def _reveal(self, node: TreeNode[_Entry]) -> None:
        if node.data and node.data.call is next(reversed(self._branches), None):
            self._calls.get_node_at_line(0)  # lays the tree out, so that the new node has a line
            self._calls.move_cursor(node)

    def _keep_cursor_in_view(self) -> None:
        if self._calls.cursor_node:
            self._calls.scroll_to_line(self._calls.cursor_line, animate=False)

    def _tick(self) -> None:
        for call in self._live:
            self._branches[call].set_label(self._label(call))

    def _date_the_old(self) -> None:
        before, self._dates = self._dates, {call: date for call in self._branches if (date := _date(call))}
        for call, _ in self._dates.items() - before.items():
            self._branches[call].set_label(self._label(call))

    def _relabel(self) -> None:
        for call, node in self._branches.items():
            node.set_label(self._label(call))

    def _label(self, call: TracedCall) -> Text:
        what = describe_call(call.start.name, call.start.arguments)
        if not (end := call.end):
            progress = ""
            if each := call.progress:
                progress = f"{each.done}/{each.total} {progress_bar(each.done, each.total, 5)} "
            return Text(f"● {time.time() - call.began:.1f}s running {progress}{what}")
        in_part = call.outcome != end.state
        found_fault = end.state == "ok" and end.report.status
        tone = "warning" if in_part or found_fault else "success" if end.state == "ok" else "error"
        colour = Color.parse(self.app.theme_variables[tone]).rich_color
        told = end.report.summary or next(iter(end.report.problems), end.result)
        if call.stored and not told and end.report.sections:  # its summary could not be told from its text
            told = end.report.sections[0].text.partition("\n")[0]
        outcome = count(call.rows, "row") if call.rows else cell_text(told[:200])
        # The outcome matters more than the end of the arguments, which the call's page shows whole.
        asked = Text(what)
        asked.truncate(max(30, self.size.width - len(call.outcome) - min(len(outcome), 40) - 16), overflow="ellipsis")
        state = f"{'▲' if in_part else _SYMBOLS[end.state]} {'' if end.state == 'ok' else call.outcome + ' '}"
        return Text.assemble(
            (state, "dim" if is_old(call.read_at) else Style(color=colour)) if call.has_outcome else "· ",
            (f"{_date(call) or f'{end.duration:.1f}s'} ", "dim"),
            asked,
            (f" → {outcome}" if outcome else "", "dim"),
        )


def _date(call: TracedCall) -> str:
    """Empty while it is recent."""
    return call.short_when if call.end and (call.stored or is_old(call.read_at)) else ""


def _depth(node: TreeNode[_Entry]) -> int:
    return 1 + _depth(node.parent) if node.parent and node.parent.parent else 0


def _calls_in(node: TreeNode[_Entry]) -> Iterator[TracedCall]:
    if node.data:
        yield node.data.call
    for child in node.children:
        if child.data and node.data and child.data.call is not node.data.call:
            yield from _calls_in(child)
