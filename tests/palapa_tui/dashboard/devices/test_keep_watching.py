import os
import signal
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from netops.inventory import add_devices
from netops.watch.relay.lock import WatchLock, holder
from tests.netops.ssh.scripted import Scripted


async def test_the_first_run_asks_and_one_typed_password_reaches_the_watcher(dashboard, serve, home):
    lab = serve([Scripted(f"sw-{n}") for n in range(4)], password=False, listed=False)
    add_devices(home / "inventory.yaml", [replace(each, credential=None) for each in lab.devices])
    async with dashboard(size=(160, 45), watching=True) as user:
        await user.sees("Keep watching the network?", "4 devices", "one SSH session")
        assert not any(record.connections for record in lab.records.values())
        await user.press("y")
        await user.sees("Password for netops", "[✓] Also for 3 other devices")
        await user.type(lab.password)
        await user.press("enter")
        await user.until(lambda: all(record.lines for record in lab.records.values()) and holder(home))
        await user.until(lambda: len(user.app.backend.feed.state.answers) == 4)
        assert len(user.app.screen_stack) == 1
        shown = [Path(f"/proc/{holder(home).pid}", name) for name in ("cmdline", "environ")]
        for file in (*shown, *(each for each in home.rglob("*") if each.is_file())):
            assert lab.password.encode() not in file.read_bytes(), file
        assert user.app.backend.supervisor.choice is True
    assert holder(home) is None


async def test_no_is_remembered_and_another_watcher_is_left_alone(dashboard, serve, home):
    lab = serve([Scripted("sw-1")])
    async with dashboard(watching=True) as user:
        supervisor = user.app.backend.supervisor
        await user.sees("Keep watching the network?")
        await user.press("slash", "f", "i", "n", "d")  # typing does not answer it
        await user.until(lambda: user.app.chat.prompt.text == "/find")
        assert supervisor.choice is None
        await user.press("ctrl+u")
        await user.sees("Keep watching the network?")
        await user.press("escape")
        await user.until(lambda: supervisor.choice is False)
        with closing(WatchLock(home)) as lock:
            lock.announce("nowhere")
            await user.press("f3", "P")
            await user.sees("Another Palapa")
        assert not supervisor.on and not lab.records["sw-1"].connections


async def test_a_watcher_that_cannot_start_says_why(dashboard, serve, home):
    serve([Scripted("sw-1")])
    async with dashboard() as user:
        await user.sees("sw-1")
        (home / "config.yaml").write_text("network: {enabled: false}")
        await user.press("f3", "P")
        await user.sees("The watcher has stopped. Device access is switched off.")
        assert not user.app.backend.supervisor.on


async def test_a_watcher_that_is_killed_is_started_again(dashboard, serve, home, monkeypatch):
    monkeypatch.setattr("palapa_tui.watching.supervisor._BETWEEN_STARTS", 0)
    serve([Scripted("sw-1")])
    async with dashboard(size=(160, 45), config="network: {poll_interval: 60}") as user:
        supervisor = user.app.backend.supervisor
        await user.until(lambda: supervisor._child and supervisor._child.has_watched)
        os.kill(first := holder(home).pid, signal.SIGKILL)
        await user.sees("It starts again by itself.")
        await user.until(lambda: (second := holder(home)) and second.pid != first)


async def test_a_device_without_a_password_has_not_failed_to_log_in(dashboard, serve, home):
    lab = serve([Scripted("sw-1")], password=False, listed=False)
    add_devices(home / "inventory.yaml", [replace(each, credential=None) for each in lab.devices])
    async with dashboard(size=(160, 45)) as user:
        await user.sees("sw-1")
        await user.say("/show facts")
        await user.sees("Password for netops")
        await user.press("escape")
        await user.sees("○ no password: p gives it one.", without=["✗ login"])
