"""The starter skills: their form, their retrieval, and each step of theirs against the lab over SSH."""

import ast
import re
from contextlib import closing
from importlib.resources import files
from types import SimpleNamespace

import pytest
import yaml

from agent.tools.catalogue import BY_TOOL_NAME
from agent.tools.operations import OperationTool
from memory.network.database import NetworkDatabase
from memory.network.history import History
from memory.settings import HistorySettings
from memory.skills.library import SkillLibrary
from netops.checks.settings import CheckSettings
from netops.credentials import Credentials, Login
from netops.guard import check
from netops.inventory import Inventory
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.campus.faults import clear, inject
from netops.lab.server import Lab
from netops.network import Network
from netops.operations import OPERATIONS
from netops.settings import NetworkSettings

TEXTS = {
    folder.name: (folder / "SKILL.md").read_text()
    for folder in sorted(files("memory.skills").joinpath("starters").iterdir(), key=str)
    if (folder / "SKILL.md").is_file()
}
PLATFORMS = {"RouterOS": "mikrotik_routeros", "FastIron": "ruckus_fastiron", "IOS": "cisco_ios"}


def steps(text):
    """Everything in backticks is a tool call, a command of the vendor that its line names, or a column."""
    calls, commands = [], []
    for line in text.splitlines():
        for code in re.findall(r"`([^`]+)`", line):
            if re.match(r"\w+\(", code):
                calls.append(code)
            elif " " in code:
                (vendor,) = [name for name in PLATFORMS if name in line]
                commands.append((PLATFORMS[vendor], code))
    return calls, commands


def filled(step, **values):
    return re.sub(r"<(\w+)>", lambda blank: str(values[blank[1]]), step)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder, campus = tmp_path_factory.mktemp("starters"), build_campus()
    with Lab.of_campus(campus) as served:
        credentials = Credentials(keyring=False, env={})
        credentials.hold("lab", Login(served.username, served.password, served.password))
        inventory = Inventory(served.devices)
        with closing(Network(NetworkSettings(), inventory, credentials, folder / "known_hosts", None)) as network:
            history = History(NetworkDatabase(folder / "network.db"), HistorySettings())
            yield SimpleNamespace(
                campus=campus, inventory=inventory, network=network, history=history, state_dir=folder,
                check_settings=CheckSettings(),
            )  # fmt: skip


def call(lab, step):
    """Runs a step as the dispatcher would."""
    written = ast.parse(step, mode="eval").body
    assert not written.args
    operation = BY_TOOL_NAME[written.func.id]
    arguments = OperationTool(operation, lab).validate({each.arg: each.value.value for each in written.keywords})
    return operation.run(lab, operation.with_defaults(arguments), Job())


@pytest.mark.parametrize("name", TEXTS)
def test_a_starter_is_short_and_in_the_format(name):
    _, front, body = TEXTS[name].split("---\n")
    fields = yaml.safe_load(front)
    assert len(TEXTS[name]) < 1500
    assert fields["name"] == name
    assert (list(fields), list(fields["metadata"])) == (["name", "description", "metadata"], ["tags"])
    assert isinstance(fields["metadata"]["tags"], str)
    assert re.findall(r"^## (.*)", body, re.MULTILINE) == ["When to Use", "Procedure", "Pitfalls", "Verification"]
    calls, commands = steps(body)
    assert calls
    assert {platform for platform, _ in commands} in (set(), set(PLATFORMS.values()))
    assert not re.search(r"library|science|dorm|datacenter|(core|edge|dist|sw)-\d", TEXTS[name])
    assert set(re.findall(r"(?:type|daily) /([\w-]+)", body)) <= set(OPERATIONS)


def test_every_command_passes_the_guard_and_every_device_of_its_platform(lab):
    commands = {command for text in TEXTS.values() for command in steps(text)[1]}
    assert len(commands) > 45
    plan = {}
    for device in lab.inventory:
        node = lab.campus.nodes[device.name]
        plan[device] = []
        for platform, step in sorted(commands):
            if platform != device.platform or (re.search("poe|inline", step) and not node.hardware.poe_watts):
                continue
            port = next((port for port in node.ports if port.has_optic and "optic" in step), node.ports[0])
            command = filled(step, port=port.name, ip=node.ip)
            assert check(platform, command).decision == "allow", command
            plan[device].append(command)
    results = lab.network.sweep(plan)
    assert len(results) == sum(map(len, plan.values()))
    assert [(each.device, each.command, each.error) for each in results if each.status != "ok"] == []


def test_every_tool_call_is_valid_and_runs(lab):
    switch = next(node for node in lab.campus.nodes.values() if node.hardware.poe_watts)
    host, other = [host for port in switch.ports for host in port.hosts if host.vlan == 10][:2]
    values = {"device": switch.name, "port": host.port.name, "vlan": host.vlan, "time": "2h"}
    values |= {"host": host.ip, "mac": host.mac, "ip": other.ip}
    snapshot = OPERATIONS["snapshot"]
    assert "/snapshot before-work" in TEXTS["maintenance-before"]
    snapshot.run(lab, snapshot.with_defaults({"name": "before-work"}), Job())
    for step in sorted({step for text in TEXTS.values() for step in steps(text)[0]}):
        report = call(lab, filled(step, **values))
        assert (report.status, list(report.problems)) == (0, []), step


@pytest.mark.parametrize(
    ("name", "fault", "step"),
    [
        ("crc-errors", "errors", "crc_errors>0"),
        ("crc-errors", "duplex-mismatch", "duplex=half"),
        ("poe-power", "poe-fault", "state!=on"),
        ("poe-power", "poe-budget", "state!=on"),
        ("spanning-tree", "stp-churn", "last_change<"),
        ("ospf-adjacency", "ospf-not-full", "state!=full"),
        ("slow-uplink", "speed-mismatch", "speed<1G"),
        ("lag-member", "lag-member-down", "state!=up"),
        ("err-disabled-port", "err-disabled", "state=err-disabled"),
        ("err-disabled-port", "err-disabled", '"disable"'),
        ("bgp-session", "bgp-down", 'where="bgp"'),
        ("hardware-health", "reboot", "uptime<1d"),
        ("maintenance-after", "unsaved-config", "state=unsaved"),
    ],
)
def test_a_filter_brings_out_its_fault(lab, name, fault, step):
    (step,) = [each for each in steps(TEXTS[name])[0] if step in each]
    injected = inject(lab.campus, fault)
    try:
        faulty = call(lab, filled(step, device=injected.device)).rows
    finally:
        clear(lab.campus, injected)
    healthy = call(lab, filled(step, device=injected.device)).rows
    # Clearing a fault leaves what the counters gained.
    assert len(faulty) > (0 if fault == "errors" else len(healthy))


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("which port is MAC 001b.0caa.0bff on?", "find-host"),
        ("which switch has a different NTP server", "config-drift"),
        ("which ports have been unused for 90 days", "free-ports"),
        ("where is the printer plugged in", "find-host"),
        ("ether5 keeps going up and down", "flapping-port"),
        ("lots of FCS errors on Gi1/0/24", "crc-errors"),
        ("the AP in room 12 has no power", "poe-power"),
        ("what is the rx light level on that SFP", "weak-optics"),
        ("I think we have a broadcast storm", "switching-loop"),
        ("who is the root bridge", "spanning-tree"),
        ("is vlan 30 allowed on the trunk", "vlan-missing"),
        ("laptops are getting 169.254 addresses", "dhcp-no-address"),
        ("Windows reports an IP conflict", "duplicate-ip"),
        ("our BGP peer is stuck in Active", "bgp-session"),
        ("ospf neighbor in exstart", "ospf-adjacency"),
        ("users say the network is slow", "slow-uplink"),
        ("one link of the port-channel is suspended", "lag-member"),
        ("a port went err-disabled", "err-disabled-port"),
        ("the whole east building is down", "building-down"),
        ("the building is down", "building-down"),
        ("our north site has gone down again since noon", "building-down"),
        ("everything is down!", "building-down"),
        ("nobody has internet", "internet-down"),
        ("10.1.1.5 can't ping 10.2.2.9", "cannot-reach"),
        ("why is the CPU at 100%", "high-cpu"),
        ("why did the switch reboot", "hardware-health"),
        ("who changed the config yesterday", "what-changed"),
        ("I am upgrading the firmware tonight", "maintenance-before"),
        ("maintenance is finished, did everything come back?", "maintenance-after"),
        ("give me the morning report", "morning-brief"),
        ("the wifi is bad in the reading room", "wifi-trouble"),
        ("which access points are dead", "wifi-trouble"),
        ("a PPPoE customer says he is offline", "subscriber-offline"),
        ("did the stack lose a member", "stack-member"),
        ("is telnet enabled anywhere", "hardening-audit"),
    ],
)
def test_a_symptom_brings_its_starter(tmp_path, question, name):
    library = SkillLibrary(tmp_path)
    library.install_defaults()
    skills, problems = library.load()
    assert ({skill.name for skill in skills}, problems) == (set(TEXTS), [])
    assert name in [skill.name for skill in library.relevant(question)]
