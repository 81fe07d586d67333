"""Menus that come with a package, which a device may lack."""

from collections.abc import Mapping

from netops.platforms.mikrotik_routeros.views.menus import listing
from netops.results import Row
from netops.views.reader import Source


def package_rows(source: Source, forms: Mapping[str, str]) -> dict[str, list[Row]]:
    """The rows of each of these menus that the device has, printed in the given form or else plainly."""
    commands = {menu: printing(menu, form) for menu, form in forms.items()}
    source.need(*commands.values())
    commands |= {menu: printing(menu) for menu, command in commands.items() if _lacks_form(source, menu, command)}
    source.need(*commands.values())
    commands = {menu: as_pasted(source, menu, command) for menu, command in commands.items()}
    known = {menu: command for menu, command in commands.items() if not source.rejected(command)}
    # Whoever pastes the output of one package seldom adds the refusals of the others.
    recorded = {menu: command for menu, command in known.items() if source.result(command).status != "not_recorded"}
    read = source.part if any(source.result(each).rows is not None for each in recorded.values()) else source.rows
    return {menu: read(command) for menu, command in (recorded or known).items()}


def as_pasted(source: Source, menu: str, command: str) -> str:
    """The command, or else the form in which a recording has that menu. A device is never sent another."""
    if source.result(command).status != "not_recorded":
        return command
    forms = (printing(menu, form) for form in ("detail", "terse", ""))
    return next((each for each in forms if source.result(each).status != "not_recorded"), command)


def printing(menu: str, form: str = "") -> str:
    return listing(menu, form) if form else f"{menu} print without-paging"


def _lacks_form(source: Source, menu: str, command: str) -> bool:
    result = source.result(command)
    lacks_menu = any(f"bad command name {word} " in result.text for word in menu[1:].split())
    return result.status == "not_recorded" or (source.rejected(command) and not lacks_menu)
