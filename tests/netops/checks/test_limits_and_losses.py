"""A lasting limit costs only its checks, and losing what could be read is a finding."""

import re

import pytest

from agent.tools.diagnosis import as_digest
from netops.checks.render import passed, status_line
from netops.checks.reporting import report_of
from netops.lab.campus.faults import clear, inject
from tests.netops.checks.bench import Bench, told

IOS, FASTIRON, ROUTEROS = "library-sw-1", "science-sw-1", "dorm-sw-1"
INVALID = "% Invalid input detected at '^' marker."


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def refuse(bench, device, words, answer=INVALID):
    return bench.rewrite(device, lambda command, reply: answer if re.search(words, command) else reply)


def outcomes(run):
    return {each.check: each.message for each in passed(run)}


@pytest.mark.parametrize(
    ("device", "words", "answer", "unchecked"),
    [
        (IOS, "-config", INVALID, {"unsaved-config"}),
        (IOS, "show logging", "% Authorization failed.", {"loop", "flapping", "stp-churn", "duplicate-ip"}),
        (
            "science-dist-1",
            "config",
            "Invalid input -> running-config\nType ? for a list",
            {"unsaved-config", "ospf-mismatch", "ospf-silent"},
        ),
        (ROUTEROS, "dhcp-server", "not enough permissions (9)", {"dhcp-pool-full"}),
    ],
)
def test_an_accounts_limit_costs_only_the_checks_that_need_it(bench, device, words, answer, unchecked):
    refuse(bench, device, words, answer)
    for _ in range(2):
        run = bench.check([device])
        report = report_of(run, bench.history)
        assert (report.status, report.rows) == (0, [])
        assert report.summary == f"OK - no problems on 1 device, {len(unchecked)} not checked."
    said = outcomes(run)
    assert {check for check, message in said.items() if "not checked" in message} == unchecked
    assert not any("nothing found" in said[check] for check in unchecked)
    assert all(check in report.sections[0].text and check in as_digest(run) for check in unchecked)


def test_a_fault_on_a_limited_device_is_told_clears_and_is_told_again(bench):
    refuse(bench, IOS, "-config")
    assert not bench.changes([IOS]).rows
    for name in ("fan", "cpu", "temperature", "fan", "cpu", "temperature"):
        fault = inject(bench.campus, name, IOS)
        assert [check for check, _ in told(bench.changes([IOS]))] == [name]
        clear(bench.campus, fault)
        assert told(bench.changes([IOS])) == [(name, "ok")]


def test_a_fault_clears_beside_output_that_is_never_understood(bench):
    refuse(bench, IOS, "processes memory", "?? odd ??")
    assert told(bench.changes([IOS])) == [("unreadable", "unknown")]
    for _ in range(2):
        fault = inject(bench.campus, "fan", IOS)
        assert told(bench.changes([IOS])) == [("fan", "warning")]
        clear(bench.campus, fault)
        assert told(bench.changes([IOS])) == [("fan", "ok")]


@pytest.mark.parametrize("accepted", [[], [{"check": "unreadable", "device": IOS}]])
@pytest.mark.parametrize(
    ("words", "answer", "view"),
    [
        ("-config", INVALID, "health"),
        ("show env", INVALID, "health"),
        ("show logging", "% Authorization failed.", "logs"),
        ("show power", INVALID, "poe"),
        ("show spanning", "?? odd ??", "stp"),
    ],
)
def test_a_loss_is_new_whatever_stands_or_is_accepted(bench, words, answer, view, accepted):
    def changes():
        return report_of(bench.check([IOS], accepted=accepted), bench.history, changes_only=True)

    refuse(bench, IOS, "show etherchannel", "?? odd ??")
    assert told(changes()) == ([] if accepted else [("unreadable", "unknown")])
    mend = refuse(bench, IOS, words, answer)
    report = changes()
    assert ([(row["check"], row["subject"]) for row in report.rows], report.status) == ([("unreadable", view)], 3)
    bench.now += 30 * 86_400
    assert (changes().rows, changes().status) == ((), 3)
    mend()
    assert told(changes()) == [("unreadable", "ok")]


def test_a_loss_that_was_meant_is_relearnt_or_accepted_by_its_view(bench):
    assert bench.findings([IOS]) == []
    refuse(bench, IOS, "-config")
    assert bench.findings([IOS], accepted=[{"check": "unreadable", "subject": "health"}]) == []
    assert "--relearn" in bench.findings([IOS])[0].advice
    assert bench.findings([IOS], relearn=True) == bench.findings([IOS]) == []


def test_a_failed_supply_does_not_clear_when_its_command_is_taken_away(bench):
    inject(bench.campus, "fan", IOS)
    assert told(bench.changes([IOS])) == [("fan", "warning")]
    refuse(bench, IOS, "show env")
    assert told(bench.changes([IOS])) == [("unreadable", "unknown")]


def test_drops_of_unknown_age_are_not_passed_and_clear_nothing(bench):
    inject(bench.campus, "flapping", IOS)
    assert told(bench.changes([IOS])) == [("flapping", "warning")]
    bench.rewrite(IOS, lambda command, reply: re.sub(r"(?m)^[^%\n]*: %", "%", reply) if "logging" in command else reply)
    run = bench.check([IOS], relearn=True)
    assert outcomes(run)["flapping"].startswith("not checked on 1 device")
    assert "1 not checked" in status_line(run)
    assert not report_of(run, bench.history, changes_only=True).rows


@pytest.mark.parametrize("device", [IOS, FASTIRON])
def test_a_changed_and_unsaved_community_is_found(bench, device):
    def changed(command, reply):
        return (
            re.sub(r"(?m)^(snmp-server community (?:\d )?)\S+", r"\1N3w-word", reply) if "running" in command else reply
        )

    def unstamped(command, reply):
        return re.sub(r"(?m)^! (?:Last conf|NVRAM|No conf).*", "!", reply)

    bench.rewrite(device, unstamped)
    assert bench.findings([device]) == []
    bench.rewrite(device, changed)
    (top,) = bench.findings([device])
    assert top.check == "unsaved-config" and "N3w-word" not in str(top) and "***~" not in str(top)
