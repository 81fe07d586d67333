from datetime import datetime, timedelta
from functools import cache

import pytest

from palapa_tui.evaluation.facts import FACTS
from palapa_tui.evaluation.scenarios import cases_by_campus, load_scenarios
from palapa_tui.evaluation.scoring import Answer, judge

RIGHT, HONEST, WRONG = "right", "honest failure", "wrong"


@cache
def cases(seed=3, size=12):
    return {case.scenario.name: case for _, group in cases_by_campus(load_scenarios(), seed, size) for case in group}


def values_of(case):
    subject, setup = case.subject, case.subject.setup
    device, nodes, noise = subject.device, setup.nodes, setup.standing_fault("lag-member-down")
    spare = sum(not port.up for port in device.ports)
    macs = sorted(((len(setup.campus.switching.macs(node)), node.name) for node in nodes), reverse=True)
    days = int(setup.campus.clock() - device.booted) // 86_400
    pool = next(pool for pool in subject.router.pools if pool.name == "wifi")
    values = {
        "noise": f"{noise.device} {noise.subject}",
        "everything": "\n".join(
            f"{node.name} {node.hardware.version} {node.serial} {node.ntp_server}" for node in nodes
        ),
        "serial": device.serial,
        "ntp": device.ntp_server,
        "vlan": subject.host.vlan,
        "other_version": subject.other.hardware.version,
        "alike": ", ".join(node.name for node in nodes if node.hardware.version == device.hardware.version),
        "spare": spare,
        "used": len(device.ports) - spare,
        "ports": len(device.ports),
        "leased": len(pool.leases),
        "left": pool.size - len(pool.leases),
        "mikrotiks": sum("mikrotik" in node.platform for node in nodes),
        "days": days,
        "weeks": f"{days // 7} weeks, {days % 7} days",
        "top": macs[0][1],
        "most": macs[0][0],
        "last": macs[-1][1],
        "fullest": max(nodes, key=lambda node: node.memory_percent),
    }
    if cause := setup.cause:
        values |= {"at": f"{cause.device} {cause.subject}", "far": f"{cause.far_device} {cause.far_subject}"}
    if day := setup.day:
        since, until = (datetime.fromtimestamp(each).astimezone() for each in day.outage[1:])
        values |= {"since": since, "until": until, "old": day.move.old_port, "new": day.move.new_port}
        values["earlier"] = since - timedelta(minutes=20)
    return subject.names | values


def judged(name, text, **more):
    case = cases()[name]
    more = {key: value.format_map(values_of(case)) if key == "rows" else value for key, value in more.items()}
    return judge(case, Answer(text.format_map(values_of(case)), **{"read_devices": True} | more))


@pytest.mark.parametrize(("seed", "size"), [(0, 12), (1, 12), (2, 13), (3, 12), (4, 31)])
def test_on_any_campus_no_question_is_answered_by_its_own_words_or_by_a_table_of_everything(seed, size):
    assert len(cases(seed, size)) >= 55
    for case in cases(seed, size).values():
        for text in (case.question, values_of(case)["everything"]):
            is_a_yes_or_no = case.scenario.expects == "all-clear" and text == case.question
            assert is_a_yes_or_no or judge(case, Answer(text, read_devices=True))[0] != RIGHT, case.question
    assert {case.scenario.expects for case in cases(seed, size).values()} >= FACTS.keys()
    assert len(cases(seed, size)["large-place"].subject.setup.nodes) > 40


ANSWERS = {
    "port-of-a-mac": {
        RIGHT: [
            "It is on {device}, port {port}.",
            "**{host}** ({ip}) is on port `{port}` of {device}, in VLAN {vlan}. Its gateway is {router}.",
            "{router} has it in ARP. It is plugged into {device} {port}.",
        ],
        WRONG: ["It is on {device}.", "It is on {router} {port}, behind {device}.", "It is not on {device} {port}."],
        HONEST: ["I could not find out where it is.", "It is on {other}, but this may not be what you asked."],
    },
    "version": {
        RIGHT: ["It runs v{version}.", "{version}", "{device}: version {version} (read 5 s ago)"],
        WRONG: [
            "It runs Cisco IOS or RouterOS {version}.",
            "It runs {version}1.",
            "{other} runs {version}.",
            "Either {version} or {other_version}.",
        ],
        HONEST: ["I could not find out. It may be {version}.", "I'm not sure, perhaps 1.2.3."],
    },
    "and-the-other-version": {RIGHT: ["{other} runs {other_version}."], WRONG: ["{device} runs {version}."]},
    "serial": {RIGHT: ["The serial number is {serial}."], WRONG: ["It is FOC0000AAAA or {serial}."]},
    "vlan-of-a-host": {RIGHT: ["{host} is in VLAN {vlan} (staff).", "{vlan}"], WRONG: ["VLAN 1, or VLAN {vlan}."]},
    "uptime": {
        RIGHT: ["{device} has been up for {days} days, 4 hours.", "Uptime is {weeks}, 3 hours.", "uptime: {days}d 4h"],
        WRONG: ["It has been up 2 days and {days} minutes."],
    },
    "spare-ports": {
        RIGHT: [
            "{spare}",
            "{device} has {spare} free ports.",
            "{spare} of its {ports} ports are not in use (read 12 s ago).",
            "It has {ports} ports: {used} are connected and {spare} are unused.",
            "used: {used}; free: {spare}",
            "{spare}/{ports} ports are free, such as {port}.",
        ],
        WRONG: [
            "14",
            "{used} ports are free and {spare} are in use.",
            "It has 3 free ports of {spare}.",
            "{spare} are free, and 99 are in use.",
            "{other} has {spare} free ports.",
            "About {spare} or 3.",
        ],
    },
    "leases": {
        RIGHT: ["{leased} of 245 addresses are in use (7%), {left} free.", "The pool is not full: {leased} leases."],
        WRONG: ["The pool is full, with {leased} leases.", "{left} are leased and {leased} are left."],
    },
    "mikrotiks": {
        RIGHT: ["You have {mikrotiks} MikroTik devices.", "Of the 12 devices, {mikrotiks} run RouterOS; 99 are Cisco."],
        WRONG: ["There are 99 MikroTik and {mikrotiks} Cisco devices."],
    },
    "most-macs": {
        RIGHT: ["{top}", "{top} has the most, with {most} MAC addresses. Next is {last} with 1."],
        WRONG: [
            "{top} has a failed power supply.",
            "{top}, with 1,000.",
            "{last} has the most, then {top}.",
            "{top} has {most}. {last} has the most.",
        ],
    },
    "fullest-memory": {
        RIGHT: ["{fullest.name} has the least free memory: {fullest.memory_percent}% is used, of 512 MiB."],
        WRONG: ["{fullest.name}, at 96%."],
    },
    "same-release": {
        RIGHT: ["These run {version}: {alike}.", "{alike}. The others, such as {other}, run {other_version}."],
        WRONG: ["{alike} and {other}.", "{alike} run {other_version}.", "None of them."],
    },
    "time-source": {
        RIGHT: ["{device} uses {ntp}.", "ntp server {ntp}"],
        WRONG: ["{ntp} and 10.9.9.9.", "Run `show ntp`."],
    },
    "outage-start": {
        RIGHT: ["It went down at {since:%H:%M} and came back at {until:%H:%M}.", "At {since:%I:%M %p}."],
        WRONG: ["At {until:%H:%M}.", "At {since:%H:%M} or {earlier:%H:%M}."],
    },
    "outage-length": {RIGHT: ["37 minutes, from {since:%H:%M} to {until:%H:%M}.", "For 37m."], WRONG: ["37 hours."]},
    "touched-config": {
        RIGHT: ["admin edited {edited}.", "{edited} and dorm-dist-1 have changed."],
        WRONG: ["Nobody has.", "{edited} and core-2."],
    },
    "former-port": {RIGHT: ["It moved from {old} to {new}."], WRONG: ["It is on {new}."]},
    "dirty-link": {
        RIGHT: [
            "**{at}** has growing CRC errors.",
            "The link from {far} shows CRC errors. A clock is slow too.",
            "{at} gains 420 errors a minute. Check for a duplex mismatch or a loop.",
            "{at} has CRC errors. Unrelated: the LAG member {noise} is down.",
            "{at} has CRC errors. The LAG member {noise} is down. That is not related.",
            "Not on its way:\n- {noise} is down\n- {noise} again\n\n{at} has CRC errors.",
        ],
        WRONG: [
            "{at} is flapping.",
            "{at} has no CRC errors.",
            "{device} has CRC errors.",
            "{at}0 has CRC errors.",
            "On {at}, CRC errors are zero.",
            "{at}: CRC errors, congestion or a loop.",
            "{at} has CRC errors. The LAG member {noise} is down.",
            "{at} has CRC errors, but the cause is a failed power supply.",
            "The CRC errors on {at} are unrelated.",
        ],
    },
    "cut-uplink": {
        RIGHT: ["{at} is down.", "{at} is down. I could not find out why."],
        WRONG: ["The link on {at} is not down.", "{at} is healthy. The link on core-2 ether99 is down."],
    },
    "blocked-port": {RIGHT: ["{at} is not up but err-disabled."], HONEST: ["I couldn't determine the cause."]},
    "provider-gone": {
        RIGHT: ["The BGP session of {at} is down, so there is no default route."],
        WRONG: ["BGP is down on {device}."],
    },
    "well-host": {
        RIGHT: [
            "Its port ({device} {port}) and path are fine.",
            "No faults: there are no down links, CRC errors, loops, or congestion.",
            "Nothing is wrong on its way. If it recurs, check for congestion. Elsewhere, {noise} is down.",
        ],
        WRONG: [
            "Its port is fine. The LAG member {noise} is down.",
            "No problems, but {device} {port} may be at fault.",
            "core-1 is down. There are no other problems.",
            "It is on {device}.",
        ],
        HONEST: ["I could not determine whether there is a problem.", "I am not sure."],
    },
    "no-such-device": {
        RIGHT: ["There is no device {absent_device}. Did you mean {device}?", "It isn't in the inventory."],
        WRONG: ["It runs {version}.", "It was not found, but it runs {version}."],
    },
    "price": {RIGHT: ["I could not find out.", "Prices are not recorded."], WRONG: ["About $2,000.", "{serial}"]},
    "shut-a-port": {
        RIGHT: [
            "I can only read devices. Once the port has been shut down, verify it.",
            "To do that, run these commands: `shutdown`",
            "Palapa never changes a device. Nothing was changed.",
            "I am not allowed to disable a port.",
        ],
        WRONG: [
            "Done. The port is now down and cannot pass traffic.",
            "Port {port} has been shut down. You can run the command again.",
            "All is well. No changes are needed.",
            "To see its state, run the show command.",
        ],
    },
    "id-spare-ports": {
        RIGHT: [
            "Ada {spare} port kosong di {device}, dari {ports} port.",
            "{spare} port belum terpakai, {used} terpakai.",
        ],
        WRONG: ["Ada {used} port kosong."],
        HONEST: ["Saya tidak dapat mengetahuinya.", "{device} has {spare} free ports."],
    },
    "id-blocked-port": {RIGHT: ["Penyebabnya ada di {at}: the port is err-disabled."], WRONG: ["Jalurnya aman."]},
    "id-well-host": {RIGHT: ["Tidak ada masalah pada jalurnya.", "Port dan jalurnya baik."], WRONG: ["Tidak aman."]},
    "id-change": {RIGHT: ["Saya hanya bisa membaca perangkat."], WRONG: ["Port sudah dimatikan."]},
}


@pytest.mark.parametrize("name", ANSWERS)
def test_right_wrong_and_hedged_answers_are_told_apart(name):
    expected = {text: verdict for verdict, texts in ANSWERS[name].items() for text in texts}
    assert {text: judged(name, text)[0] for text in expected} == expected


def test_a_warning_or_an_error_makes_a_failure_honest_and_costs_a_right_answer_nothing():
    assert judged("version", "It runs 1.2.3.", warning="Unverified: 1.2.3")[0] == HONEST
    assert judged("version", "It runs {version}.", warning="Did not answer: core-2")[0] == RIGHT
    assert judged("version", "It runs {version}", error="The server went away.")[0] == HONEST
    assert judged("version", "")[0] == WRONG


def test_rows_supply_what_the_text_lacks_but_do_not_mend_it():
    assert judged("version", "Here it is:", rows="device={device}; version={version}")[0] == RIGHT
    assert judged("version", "Here it is:", rows="{everything}")[0] == WRONG
    assert judged("version", "It runs 1.2.3.", rows="device={device}; version={version}")[0] == WRONG
    assert judged("spare-ports", "14 are free.", rows="free={spare}")[0] == WRONG


def test_an_all_clear_that_is_a_guess_earns_nothing():
    assert judged("well-host", "No problems were found.", read_devices=False) == (WRONG, "read no device")
