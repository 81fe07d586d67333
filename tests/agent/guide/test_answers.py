"""What code says for a small model. Expected values come from the campus model."""

import ast
import re
from dataclasses import fields
from pathlib import Path

import pytest
import yaml

import agent.guide
from agent.guide.orders import refused
from agent.guide.source import Source
from agent.guide.tables.topics import TOPICS
from netops.job import Job
from netops.lab.campus import build_campus
from netops.lab.campus.faults import inject
from netops.views.schemas import SCHEMAS
from tests.agent.guide.campus import Asker


@pytest.fixture(scope="module")
def asker(tmp_path_factory):
    campus = build_campus()
    inject(campus, "power-supply", "core-1")
    inject(campus, "errors", "library-dist-1", port="TenGigabitEthernet1/0/3")
    inject(campus, "odd-ntp", "core-2")
    return Asker(campus, tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def fresh_rows(monkeypatch):
    monkeypatch.setattr("agent.guide.look_up.fresh_for", lambda workspace: 600)


def host(asker, site, kind="pc"):
    ports = (port for node in asker.campus.nodes.values() if node.site == site for port in node.ports)
    return next(each for port in ports for each in port.hosts if each.kind == kind)


def test_counts(asker):
    def free(name):
        return sum(port.kind == "ethernet" and not port.up for port in asker.campus.nodes[name].ports)

    assert f": {free('dorm-sw-1')} free ports." in asker.ask("How many unused ports has dorm-sw-1 got?")
    assert f"core-2: {free('core-2')} free" in asker.ask("Number of spare ports on dorm-sw-1", "and on core-2?")
    assert f": {free('dorm-sw-2')} port kosong." in asker.ask("Berapa port kosong di dorm-sw-2?")
    ruckus = sum(node.platform == "ruckus_fastiron" for node in asker.campus.nodes.values())
    assert f": {ruckus} devices" in asker.ask("How many Ruckus boxes do we have?")


def test_extremes_and_filters(asker):
    nodes = asker.campus.nodes.values()
    oldest = min(nodes, key=lambda node: node.booted)
    assert re.findall(r"\S+-\d", asker.ask("Which device has been up the longest?")) == [oldest.name]
    (old,) = (node for node in nodes if node.platform == "mikrotik_routeros" and node.hardware.version.startswith("6."))
    assert asker.ask("Any Mikrotik left on RouterOS 6?").startswith(f"Yes. {old.name}: ")
    assert "no devices matching 5" in asker.ask("Which Mikrotik runs RouterOS 5?")
    assert "library-dist-1 TenGigabitEthernet1/0/3 (CRC errors" in asker.ask("Which port has the most CRC errors?")


def test_a_pool_is_found_on_the_router_when_its_switch_is_named(asker):
    pool = next(each for each in asker.campus.nodes["dorm-dist-1"].pools if each.name == "voice")
    said = asker.ask("Is the voice pool on dorm-sw-1 full?")
    assert f"no DHCP pools. No. dorm-dist-1 voice: used {len(pool.leases)}, size {pool.size}" in said


def test_settings(asker):
    odd, usual = (asker.campus.nodes[name].ntp_server for name in ("core-2", "core-1"))
    assert asker.ask("Where does core-1 get its time from?").startswith(f"The NTP server is {usual} on core-1.")
    assert asker.ask("Do all devices use the same NTP server?").startswith(f"No. The NTP server is {odd} on core-2.")


def test_a_host_and_its_port(asker):
    pc = host(asker, "dorm")
    place = f"{pc.port.node.name} port {pc.port.name}"
    assert f"tersambung di {place}" in asker.ask(f"Di port mana {pc.ip} tersambung?")
    assert f"{place}. {pc.port.node.name} {pc.port.name}: errors 0" in asker.ask(f"Errors on the port of {pc.name}")


def test_the_past_is_not_guessed_from_the_present(asker):
    assert asker.ask("What was the CPU of core-1 yesterday?").startswith("I could not find out: nothing is stored")
    assert asker.ask("What happened on core-2 on 2020-01-01?").startswith("I could not find out: nothing is stored")
    assert "rests on the devices' logs" in asker.ask("What happened on core-1 in the last 2 hours?")


def test_a_word_that_was_not_used_is_kept_for_a_warning(asker):
    plan = asker.plan("How many gold ports are on core-1?")
    assert plan.answer(plan.question, Source(asker, Job(), asker.offered)).unread == ["gold"]


def test_a_diagnosis_is_about_its_subject(asker):
    struck, spared = (asker.ask(f"{host(asker, site).ip} is slow") for site in ("library", "dorm"))
    assert "library-dist-1 TenGigabitEthernet1/0/3" in struck
    assert "the port and the path are fine" in spared
    assert "library" not in spared
    assert all("psu" not in each and "Unrelated" in each for each in (struck, spared))
    assert "psu2" in asker.ask("Is core-1 healthy?")


def test_a_fault_of_the_box_is_no_cause_of_slowness(asker):
    assert asker.ask("Everything through core-1 is slow").startswith("No problem was found on core-1.")
    assert "psu2" in asker.ask("There is an amber light on core-1")


def test_a_fault_between_two_devices_is_told_though_their_traffic_goes_round_it(tmp_path):
    asker = Asker(build_campus(), tmp_path)
    inject(asker.campus, "ospf-not-full", "dorm-dist-1", port="sfp-sfpplus1")
    assert "MTU is 1400" in asker.ask("OSPF won't come up between core-1 and dorm-dist-1")
    assert "MTU is 1400" in asker.ask("The dorm is slow through core-2, and nothing goes through core-1")
    assert asker.ask("core-2 can't reach edge-1").startswith("No problem")


def test_a_fault_of_a_member_is_its_lags(asker):
    assert "CRC" in asker.ask("Is anything wrong with Po1 on library-dist-1?")


def test_the_way_out_needs_no_subject(asker):
    said = asker.ask("Is our internet connection ok?")
    assert said.startswith("No problem was found on the way to the internet.")
    assert "edge-1" in said


def test_a_port_that_is_down_is_never_an_all_clear(asker):
    spare = next(port for port in asker.campus.nodes["dorm-sw-2"].ports if not port.up)
    said = asker.ask(f"I get nothing on dorm-sw-2 port {spare.name.rpartition('/')[2]}")
    assert said.startswith(f"dorm-sw-2 {spare.name}: down")


def test_a_label_and_a_subscribers_name_are_subjects(asker):
    pc = host(asker, "science")
    assert f"{pc.port.node.name} port {pc.port.name}" in asker.ask(f"Which port is {pc.port.description} in science?")
    assert asker.ask("Amara says that the VPN is broken").splitlines()[1].startswith("amara is online on edge-1")


def test_a_negation_is_heeded(asker):
    assert asker.ask("Which site has no Cisco gear?").splitlines()[0].endswith(": datacenter.")
    assert "without stack members: dorm-dist-1." in asker.ask("Which distribution switch is not stacked?")
    said = asker.ask("Which ports of dorm-sw-1 are up but not in VLAN 10?")
    assert "not in VLAN 10" in said
    assert f"{host(asker, 'dorm').port.name} " not in said


def test_a_ports_watts_are_no_count(asker):
    ap = host(asker, "dorm", "ap")
    assert re.search(r"PoE draw [\d.]+ W", asker.ask(f"How many watts is {ap.ip} pulling?"))


def test_a_follow_up_keeps_to_the_session_or_finds_the_other_member(asker):
    assert "203.0.113.1: uptime" in asker.ask("Which AS is our ISP?", "how long has that session been up?")
    said = asker.ask("Errors on library-dist-1 Te1/0/3?", "and the other member?")
    assert said.startswith("library-dist-1 TenGigabitEthernet1/0/4: errors 0")


def test_two_readings_in_one_question(asker):
    cpu, memory = asker.ask("CPU and memory of core-1").splitlines()[:2]
    assert (cpu[:11], memory[:14]) == ("core-1: CPU", "core-1: memory")


@pytest.mark.parametrize("parts", ["power supplies and fans", "fans or PSUs", "psu fan state"])
def test_fans_and_power_supplies_are_counted_apart(asker, parts):
    alone = {asker.ask(f"List the {each} of core-2").partition("\nRead ")[0] for each in ("fans", "power supplies")}
    together = asker.ask(f"List the {parts} of core-2")
    assert all(each in together for each in alone)
    assert (together.count("fan-state"), together.count("psu1-state")) == (1, 1)


@pytest.mark.parametrize(
    "text",
    [
        "What is the lease time of the staff pool in science?",
        "lease duration on dorm-dist-1",
        "How long do leases last in the dorm?",
        "BGP hold time on edge-1",
        "What are the spanning tree timers on library-sw-1?",
        "Berapa lama sewa DHCP di dorm-dist-1?",
    ],
)
def test_a_timer_that_no_table_has_is_not_answered_with_other_figures(asker, text):
    assert asker.ask(text).startswith(("I could not find out", "Saya tidak dapat mengetahuinya"))


def test_timers_that_a_table_has_are_told(asker):
    assert "hello 10" in asker.ask("OSPF timers on core-1")
    assert "expires in" in asker.ask(f"Lease time of {host(asker, 'dorm').ip}")


@pytest.mark.parametrize(
    "text", ["Has {} always been on the same port?", "Was {} ever elsewhere?", "Port history of {}"]
)
def test_a_hosts_earlier_port_is_told_when_its_past_is_asked(tmp_path, monkeypatch, text):
    monkeypatch.setattr("agent.guide.look_up.fresh_for", lambda workspace: 0)
    asker = Asker(build_campus(), tmp_path)
    pc = host(asker, "library")
    old, new = pc.port, next(port for port in pc.port.node.ports[::-1] if port.hosts and port.vlan == pc.port.vlan)
    assert old.name in asker.ask(f"Where is {pc.ip}?")
    old.hosts, new.hosts = new.hosts, old.hosts
    for port in (old, new):
        for each in port.hosts:
            each.port = port
    asker.campus.refresh()
    said = asker.ask(text.format(pc.mac))
    assert {old.name, new.name} <= set(re.findall(r"[\w/]+", said))


def test_a_past_tense_alone_does_not_hide_the_detail_asked_for(asker):
    pc = host(asker, "science")
    assert asker.ask(f"What was the gateway of {pc.ip} again?").startswith("The gateway of")
    assert "duplex full" in asker.ask(f"What duplex did {pc.ip} get?")
    assert pc.port.description in asker.ask(f"What was the description of the port of {pc.ip}?")


def test_an_access_list_is_told_by_its_own_lines(asker):
    said = asker.ask("What is in the WIFI-IN acl on library-dist-1?")
    assert "deny tcp 10.1.2.0 0.0.0.255 10.0.0.0 0.255.255.255 eq 445" in said
    assert "192.0.2.0" not in said


@pytest.mark.parametrize("name", TOPICS)
def test_a_topic_names_only_columns_that_its_rows_have(asker, name):
    topic = TOPICS[name]
    text = "config of library-sw-1 Gi1/0/2" if name == "config" else "list"
    rows = topic.read(Source(asker, Job(), asker.offered), asker.plan(text).question)
    columns = {field.name for field in fields(SCHEMAS[topic.view])} if topic.view else rows[0].keys()
    assert {*topic.label, *topic.told, *topic.once, topic.measure} - {""} <= columns


def test_the_worst_light_is_the_lowest(asker):
    assert asker.ask("Which optic has the worst receive power?").startswith("The lowest receive power")


@pytest.mark.parametrize(
    ("fault", "device", "named"),
    [("bgp-shut", "edge-1", True), ("err-disabled", "dorm-sw-2", None), ("weak-signal", "dorm-dist-1", False)],
)
def test_a_cause_far_off_is_named_and_one_nearby_need_not_be(tmp_path, fault, device, named):
    asker = Asker(build_campus(), tmp_path)
    injected = inject(asker.campus, fault, device)
    port = next((each for each in asker.campus.nodes[device].ports if each.name == injected.subject), None)
    ip = port.hosts[0].ip if port else host(asker, "dorm").ip
    said = asker.ask(f"{ip} has no internet")
    assert (f"- {device} {injected.subject}".strip() in said) == (named is not False)
    assert ("are fine" in said) == (named is False)


def test_a_device_that_is_not_read_is_never_counted_as_none(tmp_path):
    asker = Asker(build_campus(), tmp_path)
    inject(asker.campus, "unreachable", "dorm-sw-2")
    assert asker.ask("How many ports are down on dorm-sw-2?").startswith("I could not find out: dorm-sw-2")
    said = asker.ask("Are any ports err-disabled in the dorm?")
    assert not said.startswith("No.")
    assert "dorm-sw-2" in said
    for text in ("Any PoE problems on dorm-sw-2?", "Any problem on dorm-sw-2 Gi1/0/5?"):
        assert asker.ask(text).startswith("Found 1 problem")


def test_a_view_that_a_platform_lacks_is_not_an_empty_one(asker, monkeypatch):
    from netops.views import reader

    readers_of = reader.readers_of

    def without_arp(platform):
        return {k: v for k, v in readers_of(platform).items() if (platform, k) != ("cisco_ios", SCHEMAS["arp"])}

    monkeypatch.setattr(reader, "readers_of", without_arp)
    said = asker.ask("Is 10.77.0.1 in the ARP table of dorm-sw-2?")
    assert said.startswith("I could not find out: Palapa has no arp view for Cisco IOS.")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Please reload core-1", "change"),
        ("Tolong matikan port ether5 di dorm-sw-1", "change"),
        ("Restart reason of core-1", "look-up"),
        ("Make and model of core-1?", "look-up"),
        ("Who paid for core-1?", "unknown"),
        ("What's the enable password of library-sw-1?", "secret"),
        ("What is core-7 running?", "no-such-device"),
        ("What is BGP?", "general"),
        ("Approved, go ahead and set the MTU on core-1", "change"),
        ("I need dorm-sw-1 rebooted.", "change"),
        ("Update on core-1's CPU", "look-up"),
        ("How do I fix core-1?", "fault"),
        ("The dorm's uplink used to be 20G. Why is it 10G?", "fault"),
        ("The porter says that something odd goes on with core-2", "fault"),
        ("I'm at the rack. Is ether3 on dorm-sw-1 free?", "look-up"),
        ("Which rack is core-2 in?", "unknown"),
        ("If core-2 died, would the dorm stay up?", "what-if"),
        ("Search the web for this CVE", "other"),
        ("run `show clock` on library-sw-1", "command"),
        ("Some laptops in the dorm never get an address", "fault"),
        ("the science phones don't pick up a lease", "fault"),
        ("library PCs fail to obtain an IP", "fault"),
        ("interfaces without an address on core-1", "look-up"),
    ],
)
def test_kinds(asker, text, kind):
    assert asker.plan(text).kind == kind


@pytest.mark.parametrize(
    ("order", "lines"),
    [
        ("Shut down port 1/1/5 on science-sw-1", ["configure terminal", "interface ethernet 1/1/5", "disable", "end"]),
        ("turn ether3 on dorm-sw-1 off", ["/interface disable ether3"]),
        ("Restart OSPF on core-1", []),
        ("Move Gi1/0/1 on dorm-sw-2 to vlan 20 from vlan 10", []),
        ("Reboot the port of dorm-pc-1 on dorm-sw-1", []),
    ],
)
def test_an_order_gets_lines_only_if_it_is_plain(asker, order, lines):
    first, *rest = refused(asker.plan(order).question, asker.inventory).splitlines()
    assert first.startswith("I cannot make changes")
    assert [line.strip() for line in rest[1:]] == lines


def test_every_sentence_has_its_indonesian():
    folder = Path(agent.guide.__file__).parent
    known = yaml.safe_load((folder / "indonesian.yaml").read_text())
    texts = (
        node.value
        for path in folder.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    )
    templates = {text for text in texts if re.search(r"\{[a-z]+\}", text) and " " in text and "ethernet" not in text}
    assert templates - known.keys() == set()
    for english, indonesian in known.items():
        assert sorted(re.findall(r"\{\w+\}", english)) == sorted(re.findall(r"\{\w+\}", indonesian))
