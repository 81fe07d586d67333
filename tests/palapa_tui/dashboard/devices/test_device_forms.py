import keyring
import pytest
from keyring.backend import KeyringBackend
from textual.events import Key
from textual.keys import _character_to_key

from netops.inventory import load_inventory
from netops.lab.campus import build_campus
from netops.lab.quirks import Quirks
from netops.lab.render import simulate
from tests.netops.ssh.scripted import Scripted


@pytest.fixture
def ring():
    stored, former = {}, keyring.get_keyring()

    class InMemory(KeyringBackend):
        priority = 1

        def get_password(self, service, name):
            return stored.get((service, name))

        def set_password(self, service, name, password):
            stored[service, name] = password

    keyring.set_keyring(InMemory())
    yield stored
    keyring.set_keyring(former)


async def fill(user, **values):
    for key, value in values.items():
        await user.until(lambda key=key: key in getattr(user.app.screen, "fields", ()) and user.app.focused)
        while user.app.focused.name != key:
            await user.press("tab")
        await user.press("end", "ctrl+u")
        await user.type(value)


async def test_add_in_one_line_then_edit_and_remove(dashboard, home, closed_port):
    path = home / "inventory.yaml"
    path.write_text("# my note\ndefaults: {username: ops}\ndevices: []\n")
    async with dashboard() as user:
        await user.sees("No devices yet")
        await user.press("tab", "n")
        await user.sees("Add a device", "held until exit")
        await user.type(f"[/a]\x1b[31m交换 127.0.0.1:{closed_port} iox role=<HUAWEI>")
        await user.press("enter")
        await user.sees("Did you mean cisco_", "[/a]交换", "<HUAWEI>", f"127.0.0.1:{closed_port}")
        lines = user.screen.split("\n")
        assert "Unknown platform" in lines[next(at for at, line in enumerate(lines) if " iox " in line) + 1]
        await user.press("backspace", "s", "enter")
        await user.sees("Added [/a]交换", "1 device")

        await user.press("n")
        await fill(user, name="[/A]交换 127.0.0.1 icx")
        await user.press("enter")
        await user.sees("already has")
        await fill(user, name="other", port="99999")
        await user.press("enter")
        await user.sees("✗ SSH port should be")
        await user.press("escape", "e")
        await fill(user, site="north")
        await user.press("enter")
        await user.sees("Saved")
        (device,) = load_inventory(path)
        assert (device.platform, device.port, device.site, device.role) == (
            "cisco_ios",
            closed_port,
            "north",
            "<HUAWEI>",
        )
        assert path.read_text().count("ops") == 1 and "# my note" in path.read_text()

        await user.press("x")
        await user.sees("Remove 1 device?")
        await user.press("enter")
        await user.sees(without=["Remove 1 device?"])
        assert len(load_inventory(path)) == 1
        await user.press("x")
        await user.sees("Remove 1 device?")
        await user.press("y")
        await user.sees("No devices yet")
        assert len(load_inventory(path)) == 0


async def test_text_typed_ahead_reaches_the_field(dashboard, home, closed_port):
    def burst(text, *keys):
        for character in text:
            user.app.post_message(Key(_character_to_key(character), character))
        for key in keys:
            user.app.post_message(Key(key, None))

    (home / "inventory.yaml").write_text(
        f"devices: [{{name: old, host: 127.0.0.1, port: {closed_port}, platform: ios}}]"
    )
    async with dashboard() as user:
        await user.sees("1 device")
        await user.press("tab")
        burst(f"nsxy-1 127.0.0.1:{closed_port} ios", "enter")
        await user.sees("Added sxy-1", "2 devices")
        burst("/sxy")
        await user.sees("1 of 2", without=["by name"])
        assert user.app.focused.value == "sxy"


async def test_a_login_is_tried_and_detected_before_it_is_saved(dashboard, serve, home, ring):
    switch = next(each for each in simulate(build_campus()) if each.platform == "ruckus_fastiron")
    lab = serve([switch], password=False, listed=False)
    async with dashboard() as user:
        await user.sees("No devices yet")
        await user.press("tab", "n")
        await user.sees("goes to the OS keyring")
        await fill(user, name=f"sw 127.0.0.1:{lab.devices[0].port} username=netops", password="not-this-one")
        await user.press("ctrl+t")
        await user.sees("rejected", without=["not-this-one", "palapa-form"])
        await fill(user, password=lab.password)
        await user.press("ctrl+t")
        await user.sees("✓ Logged in to sw (ruckus_fastiron)", without=[lab.password])
        assert not ring
        await user.press("enter")
        await user.sees("Added sw")
        assert lab.password in ring["palapa", "sw"]
        assert lab.password not in (home / "inventory.yaml").read_text()

        await user.press("e")
        await fill(user, name="renamed")
        await user.press("enter")
        await user.sees("Saved renamed")
        await user.press("t")
        await user.sees("Logged in to renamed")


async def test_without_a_keyring_a_password_is_held(dashboard, serve, home):
    lab = serve([Scripted("sw-1"), Scripted("sw-2")], password=False)
    async with dashboard() as user:
        await user.sees("sw-2")
        await user.press("tab", "p")
        await user.sees("Password for sw-1", "1 other device", "until exit")
        await user.press("enter")
        await user.sees("✗ Type the password")
        await user.type(lab.password)
        await user.sees("•••", without=[lab.password])
        await user.press("enter")
        await user.sees("Logged in to sw-1", "held until exit")
    assert not [path for path in home.rglob("*") if path.is_file() and lab.password.encode() in path.read_bytes()]


async def test_the_demo_adds_to_its_own_inventory(dashboard, home, ring, closed_port):
    async with dashboard(demo=True) as user:
        await user.sees("core-1")
        await user.press("tab", "n")
        await user.sees("The demo uses no keyring")
        await fill(user, name=f"mine 127.0.0.1:{closed_port} ios", password="secret-1")
        await user.press("enter")
        await user.sees("Added mine")
        await user.until(lambda: user.app.devices.grid.current["name"] == "mine")
    assert not ring and not (home / "inventory.yaml").exists()


async def test_the_form_detects_an_enable_that_needs_no_password(dashboard, serve, home):
    lab = serve([Scripted("sw")], password=False, listed=False, quirks={"sw": Quirks(unprivileged=True)})
    async with dashboard() as user:
        await user.sees("No devices yet")
        await user.press("tab", "n")
        await fill(user, name=f"sw 127.0.0.1:{lab.devices[0].port} ios username=netops", password=lab.password)
        await user.press("enter")
        await user.sees("Added sw")
    assert [device.passwordless_enable for device in load_inventory(home / "inventory.yaml")] == [True]
