"""The one table for commands, views and tool results."""

import asyncio
import textwrap
import time
from collections.abc import Collection, Sequence
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from netops.errors import InputError
from netops.report import Problem, Report, Section
from netops.results import Row
from netops.rows import cell_text, columns_of
from netops.wording import count
from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.calls.operation_call import OperationCall
from palapa_tui.dashboard.results.columns import arranged, explained, tone_of
from palapa_tui.dashboard.results.comparing import compare
from palapa_tui.dashboard.results.links import addresses_in, follow, names_a_device
from palapa_tui.dashboard.results.section import SectionRows, places, rows_of
from palapa_tui.dashboard.results.summary import LEADS_TO, SUMMARY, is_diff, summarized, summary_tone
from palapa_tui.dashboard.widgets import exporting
from palapa_tui.dashboard.widgets.ages import age, is_old
from palapa_tui.dashboard.widgets.column_widths import NARROW
from palapa_tui.dashboard.widgets.dialogs import TextDialog
from palapa_tui.dashboard.widgets.grid import TEXT, Grid
from palapa_tui.dashboard.widgets.key_names import key_hint
from palapa_tui.dashboard.widgets.outlined import Outlined
from palapa_tui.dashboard.widgets.overlay import Overlay
from palapa_tui.dashboard.widgets.pane import FilterBar
from palapa_tui.dashboard.widgets.severity import DIFF_TONES
from palapa_tui.dashboard.widgets.slices import collected, in_slices
from palapa_tui.dashboard.widgets.text import Note, dotted, plain, toast

_PROBLEMS = "Problems"
_PROBLEMS_ON_TOP = 3
_LONG = 5000  # rows, from which the work is long enough to be noticed
_SCREENFUL = 100
_FEW = 3  # rows
_SIGNS = {"new": "+", "changed": "~", "gone": "-", "unknown": "?"}
_TONES = {"new": "new", "gone": "gone", "unknown": "muted"}


class ResultTable(Outlined):
    DEFAULT_CSS = """
    ResultTable > #remark { max-height: 8; }
    ResultTable > #remark.alone { max-height: 100%; }
    ResultTable > #whole { display: none; padding: 0 1; background: $surface; }
    ResultTable > #whole, ResultTable #problems { text-wrap: nowrap; text-overflow: ellipsis; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", "Follow the cell, or open the row", show=False, id="results.follow"),
        Binding("o", "open", "Open the whole row", show=False, id="results.open"),
        Binding("slash", "filter", "Filter", id="results.filter"),
        Binding("escape", "clear", "Clear filter", id="results.clear"),
        Binding("s", "sort", "Sort", id="results.sort"),
        Binding("S", "reverse", "Reverse the order", show=False, id="results.reverse"),
        Binding("t", "raw", "Text", id="results.text"),
        Binding("a", "all_columns", "All columns, or the usual ones", show=False, id="results.columns"),
        Binding("n", "section(1)", "Next", id="results.next"),
        Binding("p", "section(-1)", "Previous result", show=False, id="results.previous"),
        Binding("c", "copy_cell", "Copy the cell", show=False, id="results.copy_cell"),
        Binding("y", "copy(False)", "Copy", id="results.copy"),
        Binding("Y", "copy(True)", "Copy all rows shown", show=False, id="results.copy_all"),
        Binding("e", "export", "Export", id="results.export"),
    ]

    def __init__(self, backend: Backend, report: Report | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self._backend = backend
        self.grid = Grid(cell_cursor=True, fit=True)
        self.grid.tone, self.grid.sign, self.grid.moved = self._tone, self._sign, self._moved
        self.grid.chosen = self.action_follow
        self.remark = Note(id="remark")
        self.source: OperationCall | None = None
        self.read_at: float | None = None  # when the devices gave it
        self.settled = asyncio.Event()  # set while the grid shows all that was asked of it
        self._bar = FilterBar(self.grid, "vlan=10  crc>0  name~core  or any word")
        self._problems = Note(id="problems")
        self._whole = Static(id="whole")
        self._columns: Sequence[str] = ()  # for a copy or an export; the grid may show fewer
        self._only_device = ""
        self._report = report
        self._sections: list[Section] = []
        self._position = 0
        self._raw = self._all_columns = self._slow = False
        self._sheet: SectionRows | None = None
        self._silent: Collection[str] | None = ()
        self._state = self._dated = ""
        self._width = 0  # of the terminal

    def compose(self) -> ComposeResult:
        yield VerticalScroll(self._problems, classes="problems", can_focus=False)
        yield self.remark
        yield self.grid
        yield self._whole
        yield self._bar

    def on_mount(self) -> None:
        self._backend.feed.observers.append(self._follow_age)
        if self._report:
            self.show(self._report)

    def on_unmount(self) -> None:
        self._backend.feed.observers.remove(self._follow_age)

    def on_resize(self) -> None:
        """The order of the columns and the wrapping of the summary depend on the width."""
        before, self._width = self._width, self.app.size.width
        if before and before != self._width:
            self._arrange(keep_cursor=True)

    def show(self, report: Report) -> None:
        self._sheet, self._position = None, 0
        self._take(report, self._sections_of(report))

    def clear(self) -> None:
        """What comes next is another result, and is not compared with this one."""
        self.show(Report())
        self._report = None

    def show_changes(self, report: Report, silent: Collection[str] = ()) -> None:
        """A later reading of the same result. The cursor, the order and the filter stay. `silent` devices failed."""
        sections = self._sections_of(report)
        # A device may answer, and not be understood.
        named = {name for each in report.problems if isinstance(each, Problem) for name in each.devices}
        self._silent = None if report.problems and not (sections or report.summary) else named.union(silent)
        if not self._sections:
            self._sheet = SectionRows(Section()) if self._report and not self._report.problems else None
        elif (current := self._sections[self._position]).title == _PROBLEMS:
            self._sheet, self._position = None, len(sections) if report.problems else 0
        elif (position := _successor(current, sections)) is not None:
            self._position = position
        else:  # it stays in view, so that its rows show as gone or unknown
            self._position = min(self._position, len(sections))
            emptied = Section(current.title, None if current.rows is None else [], columns=current.columns)
            sections.insert(self._position, emptied)
        self._take(report, sections)

    def tell_state(self, state: str) -> None:
        """A few words for the lower border."""
        self._state = state
        self._label()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "clear":
            return bool(self._bar.value)
        return len(self._sections) > (action == "section")

    def action_filter(self) -> None:
        self._bar.begin()

    def action_clear(self) -> None:
        self._bar.action_drop()
        self.refresh_bindings()

    def on_input_changed(self) -> None:
        self._arrange(keep_cursor=True)

    def action_sort(self) -> None:
        """By the cursor's column: rising, then falling, then as it came."""
        if column := self.grid.current_column:
            following = {(column, False): (column, True), (column, True): None}
            self.grid.order = following.get(self.grid.order or (TEXT, False), (column, False))
            self._arrange()

    def action_reverse(self) -> None:
        if column := self.grid.current_column:
            self.grid.order = column, self.grid.order != (column, True)
            self._arrange()

    def action_raw(self) -> None:
        section = self._sections[self._position]
        if self._raw or (section.rows is not None and (section.text or section.device_text)):
            self._raw = not self._raw
            self._start_over()
        elif section.rows is None:
            toast(self.app, "This result has only text.")
        else:
            toast(self.app, "This result has only rows. The trace lists its commands; run one to see its text.")

    def action_all_columns(self) -> None:
        self._all_columns = not self._all_columns
        self._arrange(keep_cursor=True)

    def action_section(self, step: int) -> None:
        self._position = (self._position + step) % len(self._sections)
        self._start_over()

    @work(exclusive=True, group="follow")
    async def action_follow(self) -> None:
        column = self.grid.current_column
        text = cell_text((self.grid.current or {}).get(column))
        titles = [each.title for each in self._sections]
        if (details := (self.grid.current or {}).get(LEADS_TO)) and details in titles:
            self.action_section(titles.index(details) - self._position)
        elif not await follow(self.app, self._backend, column, text):
            self.action_open()

    def action_open(self) -> None:
        if row := self.grid.current:
            change = self._sheet.changes.get(id(row)) if self._sheet else None
            title = f"{'Line' if TEXT in row else 'Row'} {self.grid.cursor + 1:,}"
            title += f" ({change.kind})" if change else ""
            self.app.push_screen(TextDialog(title, _whole_row(row, change.was if change else {})))

    @work(group="copy")
    async def action_copy_cell(self) -> None:
        if row := self.grid.current:
            await exporting.copy(self.app, cell_text(row.get(self.grid.current_column)), "the cell")

    @work(group="copy")
    async def action_copy(self, everything: bool) -> None:
        rows = await self._present() if everything else self.grid.rows[self.grid.cursor : self.grid.cursor + 1]
        if rows:
            text = await asyncio.to_thread(exporting.as_text, rows, self._columns)
            await exporting.copy(self.app, text, count(len(rows), "line" if TEXT in rows[0] else "row"))

    @work(group="export")
    async def action_export(self) -> None:
        await exporting.export(self.app, await self._present(), self._columns)

    async def _present(self) -> Sequence[Row]:
        await self.settled.wait()
        return await in_slices(collected(self.grid.rows, self._sheet.is_present)) if self._sheet else []

    def _sections_of(self, report: Report) -> list[Section]:
        return summarized(report) if self.source and self.source.name == "diff" else list(report.sections)

    def _take(self, report: Report, sections: list[Section]) -> None:
        self._report, self._sections = report, sections
        worded, most = (cell_text, _PROBLEMS_ON_TOP) if sections else (explained, 50)
        failures = [f"✗ {worded(problem)}" for problem in report.problems[:most]]
        if more := len(report.problems) - len(failures):
            failures.append(f"… and {count(more, 'more failure')}" + (", in the last result (p)" if sections else ""))
        self._problems.say("\n".join(failures) if sections else "")
        self.remark.set_class(not sections, "alone")
        if not sections:
            self.grid.show((), ())
            self.border_title = plain(self.source.title if self.source else "Results")
            said = "\n".join([report.summary, *failures]).strip() or "The answer was empty."
            if report.summary and not failures and self.source and self.source.name == "find":
                again, other = key_hint(self.app, "results.again"), key_hint(self.app, "app.find")
                said += f"\n\nA silent host drops out of the tables: ping it, and press {again} to look again."
                said += f" {other} looks for another."
            self.remark.say(said, "$text-error" if failures and not report.summary else "$foreground")
        elif report.problems:
            sections.append(Section(_PROBLEMS, text="\n".join(report.problems)))
        self.refresh_bindings()
        self._arrange(keep_cursor=True)

    def _start_over(self) -> None:
        self._sheet = self.grid.order = None
        self.grid.column_cursor = 0
        self.grid.scroll_to(x=0, animate=False)
        self._bar.action_drop()
        self._arrange()

    def _arrange(self, keep_cursor: bool = False) -> None:
        if self._sections:
            section = self._sections[self._position]
            self._slow = max(len(section.rows or ()), len(section.text) // 100) > _LONG
            self.settled.clear()
            self._label()
            self._fill(keep_cursor)
        else:
            self.workers.cancel_group(self, "arrange")
            self.settled.set()

    @work(exclusive=True, group="arrange")
    async def _fill(self, keep_cursor: bool) -> None:
        """Each step leaves the table whole, so a later key can drop this work at any point."""
        section, schema = self._sections[self._position], self.source.schema if self.source else None
        keep_cursor = keep_cursor and self._sheet is not None
        as_it_came = not (self._sheet or self._raw or self._bar.value or self.grid.order)
        if early := bool(self._slow and as_it_came and section.rows):
            self._show_at_once(section)
            if isinstance(self.screen, Overlay):
                await self.screen.drawn()
        if not self._sheet or self._sheet.section is not section:
            sheet = await in_slices(rows_of(section, self._raw))
            if self._sheet:
                sheet = await in_slices(compare(self._sheet, sheet, time.monotonic(), self._silent, schema))
            self._sheet = sheet
        sheet, grid, fault = self._sheet, self.grid, ""
        columns = self._columns = sheet.known if self._all_columns else sheet.columns
        self._only_device = ""
        if self.app.size.width < NARROW and not self._all_columns and len(sheet.rows) <= _LONG:
            columns, self._only_device = arranged(sheet.rows, columns)
        try:
            enough = _SCREENFUL if self._slow and self._bar.has_focus and self._bar.value else 0
            rows = await in_slices(sheet.select(self._bar.value, grid.order, schema, enough))
            if 0 < enough <= len(rows):  # the first matches show while the rest are looked for
                grid.show(rows, columns, steady=True)
                rows = await in_slices(sheet.select(self._bar.value, grid.order, schema))
        except InputError as error:
            rows, fault = await in_slices(sheet.select("", grid.order)), str(error)
        found, cursor = await in_slices(places(rows)) if keep_cursor else {}, grid.cursor if early else 0
        if keep_cursor and (row := grid.current):
            cursor = found.get(
                id(row), found.get(id(sheet.successors.get(id(row))), 0 if self._bar.has_focus else grid.cursor)
            )
        self._slow = False
        grid.show(rows, columns, cursor, steady=keep_cursor)
        self._describe(section, fault)
        self.settled.set()

    def _show_at_once(self, section: Section) -> None:
        """The first frame has the rows, though it takes a pass over all of them to learn every column."""
        rows = section.rows or ()
        self._columns, self._only_device = section.columns or columns_of(rows[:_SCREENFUL]), ""
        self.grid.show(rows, self._columns)
        self._describe(section, "")

    def _describe(self, section: Section, fault: str) -> None:
        place = f"{self._position + 1}/{len(self._sections)} " if len(self._sections) > 1 else ""
        title = plain(place + cell_text(section.title or (self.source.title if self.source else "Results")))
        if place and (following := self._sections[(self._position + 1) % len(self._sections)].title):
            title += plain(f" · next: {cell_text(following)}", "not bold $foreground 60%")
        self.border_title = title
        summed_up = self._position and self._sections[0].title == SUMMARY
        lines = [fault or (self._report.summary if self._report and not summed_up else "")]
        if self._sheet and self._sheet.blanks and not fault:
            lines.insert(0, self._sheet.blanks)
        if not self.grid.rows:
            lines.insert(0, "Nothing matches the filter. Escape clears it." if self._bar.value else "No rows.")
        # Above a long table the summary gives way to the rows. Above a short one it is the answer.
        most = 8 if self._sheet and len(self._sheet.rows) <= _FEW else 3 if fault else 2
        width = max(20, (self.size.width or self.app.size.width - 2) - 2)
        said = textwrap.wrap(" ".join(" ".join(lines)[: width * 10].split()), width, max_lines=most, placeholder=" …")
        self.remark.say("\n".join(said), "$text-warning" if fault else "$foreground")

    def _moved(self) -> None:
        self._label()
        grid, cut = self.grid, self.grid.cut_columns
        if {"before", "after"} & set(cut):
            names = ["before", "after"]
        else:
            names = [grid.current_column] if grid.current_column in cut else cut[:1]
        if names and (row := grid.current):
            lines = (
                plain(f"{cell_text(name):6} ", "bold $text-primary") + plain(cell_text(row.get(name))) for name in names
            )
            self._whole.styles.height = len(names)
            self._whole.update(Content("\n").join(lines), layout=False)
        self._whole.display = bool(names and grid.rows)

    @property
    def _age(self) -> str:
        """Empty while it is recent, and for the store's answer, which dates itself."""
        old = self.read_at and is_old(self.read_at) and not (self.source and self.source.is_past)
        return f"read {age(time.time() - self.read_at)} ago" if self.read_at and old else ""

    def _follow_age(self) -> None:
        if self._age != self._dated:
            self._label()
            self.grid.refresh()

    def _label(self) -> None:
        self._dated = self._age
        parts = [self._hint(), self._only_device if self._sections else "", self._state, self._dated]
        if self._slow:
            parts.append("working…")
        elif self._sheet and self._sections:
            shown, total, counts = len(self.grid.rows), len(self._sheet.rows), self._sheet.counts
            parts.append(" ".join(f"{sign}{counts[kind]:,}" for kind, sign in _SIGNS.items() if counts.get(kind)))
            size = count(total, "line" if TEXT in self._sheet.known else "row")
            parts.append(size if shown == total else f"{shown:,} of {size}")
        if (label := dotted(*parts)) != (self.border_subtitle or ""):
            self.border_subtitle = plain(label)

    def _hint(self) -> str:
        column = self.grid.current_column
        if self._sections and self._sections[self._position].title == SUMMARY:
            return "⏎ details" if (self.grid.current or {}).get(LEADS_TO) else ""
        if not (text := cell_text((self.grid.current or {}).get(column))):
            return ""
        return "⏎ device" if names_a_device(column) else "⏎ find host" if addresses_in(text) else ""

    def _sign(self, row: Row) -> str:
        return _SIGNS[change.kind] if self._sheet and (change := self._sheet.changes.get(id(row))) else ""

    def _tone(self, row: Row, column: str) -> str | None:
        if self._sheet and (change := self._sheet.changes.get(id(row))):
            return "changed" if column in change.was else _TONES.get(change.kind)
        if column == TEXT and self._sheet and is_diff(self._sheet.section):
            return DIFF_TONES.get(row[TEXT][:1])
        if self._sheet and self._sheet.section.title == SUMMARY and LEADS_TO in row:
            return summary_tone(row)
        tone = tone_of(row, column)
        if tone != "good" or "change" in row:
            return tone
        return "muted" if self._age else None if self.source and self.source.is_past else tone


def _successor(old: Section, sections: Sequence[Section]) -> int | None:
    """A title lists the devices that answered, so that of a table which several share can change."""

    def parts(section: Section) -> tuple[set[str], str]:
        names, _, command = section.title.removesuffix(" (incomplete)").partition(": ")
        return set(names.split(", ")), command

    (names, command), others = parts(old), list(map(parts, sections))
    same = [at for at, each in enumerate(sections) if each.title == old.title]
    near = [at for at, (its_names, its_command) in enumerate(others) if its_command == command and its_names & names]
    return next(iter(same + near), None)


def _whole_row(row: Row, was: Row) -> Content:
    width = max(len(cell_text(key)) for key in row)
    return Content("\n").join(
        plain(f"{cell_text(key):{width}}  " if key else "", "bold $text-primary")
        + plain(cell_text(value))
        + plain(f"  (was {cell_text(was[key]) or 'empty'})" if key in was else "", "$text-warning")
        for key, value in row.items()
    )
