"""Asking for an operation's arguments. The form is made from the operation's own definition."""

from dataclasses import replace
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widgets import Checkbox, Input, Static

from netops.errors import InputError
from netops.operations import Operation, Parameter
from palapa_tui.dashboard.widgets.dialogs import Box, Dialog, Tick
from palapa_tui.dashboard.widgets.text import Note, plain

# An argument's label, and what an empty field stands for, by `operation.argument` or else by its name alone.
_WORDS = {
    "where": ("Only rows with", "any, or such as status=down"),
    "sort": ("Sort by", "the usual order"),
    "columns": ("Columns", "the usual ones"),
    "status": ("Each device's status", ""),
    "raw": ("The device's text", ""),
    "allow_heavy": ("Allow heavy reads", ""),
    "url": ("Notify this URL", "those in the config"),
    "report": ("Write a report to", "no file"),
    "check.all": ("List passed checks", ""),
    "relearn": ("Forget earlier links", ""),
    "target": ("Target", "a MAC, an IP address or a host name"),
    "at": ("As it was at", "now, or such as 2h or 14:30"),
    "stored": ("As last read", ""),
    "find.all": ("List uplinks too", ""),
    "source": ("From", "a host or a device"),
    "destination": ("To", "a host or a device"),
    "vrf": ("VRF", "that of the source"),
    "missing": ("Only unknown ones", ""),
    "endpoints": ("Include hosts", ""),
    "snapshot.name": ("Name", "none, or such as before-upgrade"),
    "list": ("Only list the stored", ""),
    "snapshot.show": ("Only show this one", ""),
    "since": ("Before", "the latest snapshot"),
    "until": ("After", "the network as it is now"),
    "only": ("Parts", "all, or such as config,routes"),
    "report.kind": ("Report", "handover, ports or inventory"),
    "report.since": ("Handover since", "24h, or such as 18:00"),
    "report.idle": ("Ports idle for", "any time, or such as 90d"),
    "report.output": ("Save Markdown to", "no file"),
    "grep.fixed": ("As plain text", ""),
    "grep.without": ("Devices without it", ""),
    "grep.fresh": ("Back up first", ""),
    "backups": ("Last config changes", ""),
    "backup.show": ("Show a version", "none, or its number"),
}


class OperationForm(Dialog[dict[str, Any]]):
    """Answers with the arguments that were filled in."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Run", id="arguments.run"),
        Binding("down", "app.focus_next", "Next field", id="arguments.next"),
        Binding("up", "app.focus_previous", "Previous field", id="arguments.previous"),
    ]
    DEFAULT_CSS = """
    OperationForm #fields > Static { height: 100%; text-wrap: nowrap; }
    OperationForm #fields { height: auto; layout: grid; grid-size: 2; grid-columns: 21 1fr; grid-rows: 1; }
    OperationForm Input { width: 1fr; background: $background; padding: 0 1; }
    OperationForm Input:focus { background: $panel; }
    OperationForm #help { height: 3; color: $text-muted; margin: 0; }
    """

    def __init__(self, operation: Operation, title: str, devices: list[str]) -> None:
        super().__init__()
        self._operation, self._heading = operation, title
        # A switch that takes a URL gets a second field for it, which comes first and so is not overwritten.
        urls = [replace(each, kind="text", default="") for each in operation.parameters if each.takes_url]
        ordered = sorted([*operation.parameters, *urls], key=lambda each: (not each.required, each.kind == "switch"))
        self._fields = {each: _field(each, self._words(each)[1], devices) for each in ordered}
        self._labels = Static()  # one for all, since each widget delays the first frame
        self._labels.styles.row_span = len(self._fields)
        self._help = Note(id="help")

    def compose(self) -> ComposeResult:
        with Box(self._heading, "Enter run · Tab next · → complete · Esc cancel"):
            yield Container(self._labels, *self._fields.values(), id="fields")
            yield self._help

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        labels = (
            plain(self._words(parameter)[0], "bold underline $text-primary" if field is event.widget else "")
            for parameter, field in self._fields.items()
        )
        self._labels.update(Content("\n").join(labels), layout=False)
        for parameter, field in self._fields.items():
            if field is event.widget:
                choices = f" One of: {', '.join(parameter.choices)}." if parameter.choices else ""
                self._help.say(parameter.help + choices + (" Space switches it." if parameter.kind == "switch" else ""))

    def on_input_submitted(self) -> None:
        """A priority binding would overtake the last letters of a fast typist."""
        self.action_submit()

    def action_submit(self) -> None:
        arguments: dict[str, Any] = {}
        for parameter, field in self._fields.items():
            if value := field.value.strip() if isinstance(field, Input) else field.value:
                arguments.setdefault(parameter.name, [value] if parameter.kind == "texts" else value)
            elif parameter.required:
                if field.has_focus:
                    self._help.say(f"✗ This is needed. {parameter.help}", "$text-error")
                self.set_focus(field)
                return
        try:
            self._operation.with_defaults(arguments)
        except InputError as error:
            self._help.say(f"✗ {error}", "$text-error")
        else:
            self.action_answer(arguments)

    def _words(self, parameter: Parameter) -> tuple[str, str]:
        if parameter.takes_url and parameter.kind == "text":
            return _WORDS["url"]
        plainly = parameter.name.replace("_", " ").capitalize(), ""
        return _WORDS.get(f"{self._operation.name}.{parameter.name}") or _WORDS.get(parameter.name, plainly)


def _field(parameter: Parameter, hint: str, devices: list[str]) -> Input | Checkbox:
    if parameter.kind == "switch":
        return Tick()
    offers = parameter.choices or (devices if parameter.name in ("devices", "source", "destination") else ())
    suggester = SuggestFromList(offers, case_sensitive=False) if offers else None
    return Input(placeholder=parameter.default or hint, suggester=suggester, compact=True)
