import json
import re

import pytest
from textual.binding import Binding
from textual.dom import DOMNode

from palapa_tui.dashboard.keys import key_rows, read_keymap


def descendants(kind):
    return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]


def test_every_binding_has_an_id():
    assert len(key_rows({})) > 50
    ours = [kind for kind in descendants(DOMNode) if kind.__module__.startswith("palapa_tui.")]
    bindings = [(kind.__name__, each) for kind in ours for each in vars(kind).get("BINDINGS", ())]
    assert not [
        each for each in bindings if not (isinstance(each[1], Binding) and re.fullmatch(r"\w+\.\w+", each[1].id or ""))
    ]


def test_the_listed_keys_can_be_pasted_into_the_config():
    _, warnings = read_keymap({row["id"]: row["keys"] for row in key_rows({})})
    assert warnings == []


@pytest.mark.parametrize(
    ("written", "keymap"),
    [
        ({"chat.open": "Ctrl+G"}, {"chat.open": "ctrl+g"}),
        ({"Chat.Page-Up": "^y, F10"}, {"chat.page_up": "ctrl+y,f10"}),
        ({"chat": {"open": ["ctrl-g", "alt+o"]}}, {"chat.open": "ctrl+g,alt+o"}),
        ({"pane.zoom": "shift+z"}, {"pane.zoom": "Z"}),
        ({"pane.zoom": "~"}, {"pane.zoom": "tilde"}),
        ({"pane.zoom": 7}, {"pane.zoom": "7"}),
        ({"chat.open": "ctrl+r", "chat.reasoning": "ctrl+o"}, {"chat.open": "ctrl+r", "chat.reasoning": "ctrl+o"}),
    ],
)
def test_keys_as_people_write_them(written, keymap):
    assert read_keymap(written) == (keymap, [])


@pytest.mark.parametrize(
    ("written", "warning"),
    [
        ({"chat.opne": "f10"}, "The nearest is `chat.open`"),
        ({"chat.open": "contrl+g"}, "is not a key"),
        ({"chat.open": "f99"}, "is not a key"),
        ({"chat.open": None}, "is not a key"),
        ({"chat.open": "\x1b"}, "is not a key"),
        ({"chat.open": "ctrl+m"}, "as Enter"),
        ({"app.quit": "q"}, "needed for typing"),
        ({"chat.open": "ctrl+r"}, "key of `chat.reasoning`"),
        ({"pane.zoom": "f7"}, "key of `app.findings`"),
        ({"pane.zoom": "j"}, "key of `"),
    ],
)
def test_a_bad_entry_is_left_out_with_a_warning(written, warning):
    keymap, warnings = read_keymap(written | {"app.sessions": "f11"})
    assert keymap == {"app.sessions": "f11"}
    assert len(warnings) == 1 and warning in warnings[0]


async def test_remapped_keys_work_and_are_shown(dashboard, home):
    (home / "inventory.yaml").write_text("devices: [{name: sw-1, host: 192.0.2.1, platform: ios}]")
    config = "keys: {app.find: f11, chat.send: ctrl+g, chat.open: ctrl+e, app.fnd: f11}"
    async with dashboard(config=config, size=(160, 45)) as user:
        await user.sees("F11 Find", "^G Send", "The nearest is `app.find`", without=["^F", "Ctrl+F"])
        await user.type("/help")
        await user.press("enter")
        assert user.app.chat.prompt.text == "/help\n"
        await user.press("ctrl+g")
        await user.sees("^E Result")
        await user.press("ctrl+e")
        await user.sees("/quit", without=["Skills ─"])
        await user.press("escape", "f1")
        await user.sees("F11  Find a host's port", "Ctrl+G  Send")
        await user.press("escape", "ctrl+f")
        assert len(user.app.screen_stack) == 1
        await user.press("f11")
        await user.sees("Target")


def test_the_command_lists_ids_with_the_keys_in_use(palapa, home):
    (home / "config.yaml").write_text("keys: {app.find: f11, app.quit: q}")
    done = palapa("keys", "--format", "json")
    keys = {row["id"]: row["keys"] for row in json.loads(done.stdout)}
    assert (keys["app.find"], keys["app.quit"]) == ("f11", "ctrl+q")
    assert "`keys.app.quit` is ignored" in done.stderr
