import time

import pytest

from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.lab.quirks import Quirks
from netops.lab.render import simulate
from netops.views import Reading
from netops.views.schemas import Counters, Health, Interface
from palapa_tui.dashboard.devices import page as device_page
from palapa_tui.dashboard.devices.port_map import Rates, Traffic, sparkline
from palapa_tui.dashboard.widgets.messages import OpenDevice
from tests.netops.ssh.scripted import Scripted

HOSTILE = "[/b] <HUAWEI> 機房"


@pytest.fixture(autouse=True)
def quick_samples(monkeypatch):
    monkeypatch.setattr(device_page, "SAMPLE_SECONDS", 0.3)


def test_rates_come_from_successive_readings_and_a_reset_is_a_gap():
    traffic = Traffic()
    for at, octets, errors in ((10, 1000, 500), (20, 11_000, 500), (30, 5, 0), (40, 5, 2)):
        assert not traffic.has_errors("p")
        traffic.add([Counters(device="d", interface="p", rx_bytes=octets, crc_errors=errors, read_at=at)])
    assert list(traffic.rates["p"]) == [Rates(8000, None, 0), Rates(None, None, None), Rates(0, None, 12)]
    assert traffic.has_errors("p")
    assert sparkline([0, 1, None, 50, 100]) == "▁▂·▄▇"
    assert sparkline([94], top=1000) + sparkline([977], top=1000) == "▂▇"


async def test_each_part_of_a_page(dashboard, serve):
    campus = build_campus()
    node = next(each for each in campus.nodes.values() if each.platform == "cisco_ios" and each.role == "access")
    inject(campus, "err-disabled", node.name)
    bad = inject(campus, "errors", node.name)
    node.ports[0].description = f"\x1b[31m{HOSTILE}"
    serve(simulate(campus))
    async with dashboard() as user:
        events = []
        user.app.backend.observers.append(events.append)
        await user.sees("devices")
        await user.press("tab", "slash")
        await user.type(f"name={node.name}")
        await user.press("enter", "enter")
        await user.sees("● up", node.serial, "✗ err-disabled", "✗ 1 err-disabled", "▲ 2 errors")
        await user.press("g")
        await user.sees(HOSTILE, "Mbit/s ┈", "% of link", "CPU █", "memory █", without=["▇"])
        await user.press("G", "f")
        await user.sees("✗ err-disabled")
        await user.press("f")
        await user.sees(bad.subject, f"to {bad.far_device}", without=[" 0/min"])
        await user.press("3")
        await user.sees("MESSAGE", "bpduguard")
        assert not events

        await user.press("4")
        await user.sees("Press b")
        await user.press("b")
        await user.sees("The first version", "1 of 1 version")
        node.ports[0].description = "moved"
        await user.press("b")
        await user.sees("+1 -1 lines", f"- description {HOSTILE}", "+ description moved")
        await user.press("t")
        await user.sees("The whole text", without=["+ description"])
        await user.press("p")
        await user.sees("2 of 2 versions")

        await user.press("2")
        await user.sees("NEIGHBOUR", bad.far_device)
        await user.press("enter")
        await user.sees("Not in the inventory", node.ports[0].hosts[0].ip)
        await user.press("escape")
        while bad.far_device not in user.app.focused.current["neighbour"]:
            await user.press("j")
        await user.press("enter")
        await user.sees(campus.nodes[bad.far_device].serial, bad.far_subject, f"to {node.name}")
        await user.press("escape")
        await user.sees(node.serial)


@pytest.mark.parametrize(
    ("device", "quirks", "said"),
    [
        (Scripted("sw", reachable=False), Quirks(), "✗ The device did not answer."),
        (Scripted("sw"), Quirks(password="another"), "✗ The device did not answer. sw rejected"),
        (Scripted("sw", output=f"{HOSTILE}\nnothing known"), Quirks(), "? The output was not understood."),
    ],
)
async def test_every_part_says_why_it_is_empty(dashboard, serve, device, quirks, said):
    lab = serve([device], quirks={"sw": quirks})
    async with dashboard(size=(160, 45)) as user:
        await user.sees("1 device")
        await user.press("tab", "enter")
        await user.until(lambda: user.screen.count(said) == 4)  # facts, ports, neighbours and log
        await user.sees("No backup")
    assert lab.records["sw"].passwords.count(False) <= 1


async def test_a_dead_device_shows_what_is_stored_with_its_age_and_a_port_opens(dashboard, serve):
    serve([Scripted("sw", reachable=False)])
    async with dashboard(size=(160, 45)) as user:
        then = time.time() - 3 * 3600
        port = Interface(device="sw", interface="Gi0/7", state="up", description=HOSTILE)
        load = Health(device="sw", kind="cpu", name="cpu", value=91, unit="%", state="ok")
        readings = [("sw", type(row), Reading([row], time=then)) for row in (port, load)]
        user.app.backend.runtime.history.save(readings)
        await user.sees("1 device")
        user.app.post_message(OpenDevice("sw"))
        await user.sees("read 3 hours ago", HOSTILE, "91%", "memory not known", "✗ The device did not answer.")
        assert user.app.focused.stale
        await user.press("enter")
        await user.sees("sw Gi0/7", "read 3 hours ago", "Hosts  not read", "nothing is stored", without=["none"])
