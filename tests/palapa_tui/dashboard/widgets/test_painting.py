"""The lean ways to lay out and paint give the frame that Textual's own would."""

import pytest
from textual._compositor import Compositor
from textual._styles_cache import StylesCache

INVENTORY = "devices: [{name: sw-1, host: 192.0.2.1, platform: cisco_ios, site: north}]"
SCREENS = {"f1": "Run a command", "ctrl+f": "Find a host", "f7": "Findings", "n": "Legacy SSH", "v": "The log buffer"}


def cells(screen):
    """A blank shows only its background."""
    return [
        [
            (letter, style.bgcolor, letter != " " and (style.color, style.bold))
            for text, style, _ in line
            for letter in text
        ]
        for line in screen._compositor.render_strips()
    ]


def paint_plainly(screen):
    screen._compositor = Compositor()
    for widget in screen.walk_children(with_self=True):
        widget._styles_cache = StylesCache()
        vars(widget).pop("_size_updated", None)
        widget._clear_arrangement_cache()
    screen._refresh_layout()


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_frame_is_the_same_cell_for_cell(dashboard, home, size):
    (home / "inventory.yaml").write_text(INVENTORY)
    async with dashboard(size=size) as user:
        await user.sees("sw-1")
        await user.press("f3")
        for key, text in [*SCREENS.items(), ("f3", "sw-1")]:
            await user.press(key)
            await user.sees(text, without=["Reading"])
            await user.pilot.pause()
            for field in user.app.screen.query("Input"):
                field.cursor_blink = False
            lean = cells(user.app.screen)
            paint_plainly(user.app.screen)
            assert cells(user.app.screen) == lean, key
            await user.press("escape")
