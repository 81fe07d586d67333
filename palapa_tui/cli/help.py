"""The list of commands in `palapa --help`, by job. Typer's own panels would load Rich, which is slow."""

from typing import Any

from typer.core import TyperGroup

_NETWORK = "Read the network"
_HEADINGS = {
    _NETWORK: "check find path show run topology",  # and every command that is not listed
    "See what changed": "watch timeline trend snapshot diff backup sql",
    "Audit and report": "grep drift report",
    "Set up": "discover devices credentials config doctor keys",
    "Ask the agent": "chat sessions skills lessons learn prompt eval",
    "Automate and audit": "serve routine whitelist audit",
    "Work without devices": "record parse lab",
}


class GroupedHelp(TyperGroup):
    def by_heading(self) -> dict[str, list[str]]:
        listed = {heading: names.split() for heading, names in _HEADINGS.items()}
        listed[_NETWORK] += [name for name in self.commands if not any(name in names for names in listed.values())]
        return {heading: [name for name in names if name in self.commands] for heading, names in listed.items()}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in self.by_heading().items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])
