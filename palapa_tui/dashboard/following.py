"""Where a cell leads: an address to its host, and a device's name to its page."""

import asyncio
import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from textual.app import App, ComposeResult
from textual.widgets import OptionList

from palapa_tui.dashboard.backend import Backend
from palapa_tui.dashboard.dialogs import Box, Dialog
from palapa_tui.dashboard.text import plain
from palapa_tui.runtime import USER_ERRORS

_DEVICE_COLUMN = re.compile(r"(far_|next_)?device|neighbor(_name)?|identity|system.name|destination_host", re.I)
_WORD = re.compile(r"[\w.:/-]+")
_MAC = re.compile(r"[\da-f]{2}([:-][\da-f]{2}){5}|[\da-f]{4}([.-][\da-f]{4}){2}|[\da-f]{6}-[\da-f]{6}", re.I)
_LONGEST = 1000  # characters of a cell that are looked at


def names_a_device(column: str) -> bool:
    return bool(_DEVICE_COLUMN.fullmatch(column))


def addresses_in(text: str) -> list[str]:
    """The MACs and IP addresses that a host could have: no subnet, mask or group."""
    words = (word.removesuffix(".") for word in _WORD.findall(text[:_LONGEST]))
    return list(dict.fromkeys(filter(None, (word if _MAC.fullmatch(word) else _host(word) for word in words))))


def _host(word: str) -> str | None:
    spelled, _, length = word.partition("/")
    with suppress(ValueError):
        address = ip_address(spelled)
        free_bits = address.max_prefixlen - int(length or address.max_prefixlen)
        is_subnet = free_bits > 1 and int(address) % (1 << free_bits) == 0
        if not (is_subnet or address.is_unspecified or address.is_multicast or address.is_reserved):
            return spelled
    return None


async def device_named(backend: Backend, text: str) -> str | None:
    """The inventory's name for a device, which a neighbour may announce with its domain or its serial number."""
    with suppress(*USER_ERRORS):
        names = await asyncio.to_thread(lambda: {each.name.casefold(): each.name for each in backend.runtime.inventory})
        text = text.strip().casefold()
        return names.get(text) or names.get(re.split(r"[.(]", text)[0])
    return None


def open_device(app: App[Any], backend: Backend, name: str) -> None:
    from palapa_tui.dashboard.device_page import DeviceScreen

    app.push_screen(DeviceScreen(backend, name))


class AddressChoice(Dialog[str]):
    def __init__(self, addresses: list[str]) -> None:
        super().__init__()
        self._addresses = addresses

    def compose(self) -> ComposeResult:
        with Box("Find which host?", "Enter find · Esc cancel"):
            yield OptionList(*map(plain, self._addresses), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_answer(self._addresses[event.option_index])
