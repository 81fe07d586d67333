"""Accepting a finding: the rule goes into the config, and whatever is running heeds it."""

from datetime import date
from fnmatch import fnmatchcase

import pytest

from netops.checks.lifecycle.handling import close_accepted, rule_for
from netops.checks.settings import CheckSettings
from netops.lab.campus.faults import inject
from palapa_tui.config.sections import ConfigError
from palapa_tui.runtime import Runtime
from tests.netops.watch.bench import INTERVAL, Bench

FAN = {"check": "fan", "device": "sw-1", "subject": "1:10"}


@pytest.mark.parametrize(
    "checks",
    [
        "",
        "checks:\n",
        "Checks:\n    hardening: true  # always\n",
        "checks: {accepted: {device: old}}\n",
        "checks:\n    accepted:\n    # the lab\n    - device: old\n",
    ],
)
def test_the_rest_of_the_file_stays_and_another_process_sees_the_rule(home, checks):
    path, head = home / "config.yaml", "# ours\nmodel:\n    api_key: '${KEY:-none}'  # from the vault\n"
    path.write_bytes((head + checks).replace("\n", "\r\n").encode())
    path.chmod(0o640)
    with Runtime() as dashboard, Runtime() as watcher:
        earlier = watcher.check_settings.accepted
        rule = rule_for(FAN, "no: spare #2 costs ${MUCH}", date(2031, 5, 1))
        assert dashboard.accept(rule) == path
        assert watcher.check_settings.accepted == [*earlier, rule]
        assert path.read_text().startswith(head) and path.read_text().count("#") == (head + checks).count("#") + 1
        assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
        assert path.stat().st_mode & 0o777 == 0o640

        path.write_text("checks: [")
        assert watcher.check_settings.accepted == [*earlier, rule]
        with pytest.raises(ConfigError):
            dashboard.accept(rule)
        assert path.read_text() == "checks: ["


def test_a_name_from_a_device_is_neither_a_glob_nor_a_variable(home):
    with Runtime() as runtime:
        runtime.accept(rule_for(FAN | {"subject": "fan[1]* ${HOME}"}, "known"))
        (rule,) = runtime.check_settings.accepted
    assert fnmatchcase("fan[1]* ${HOME}", rule.subject) and not fnmatchcase("fan1 ${HOME}", rule.subject)


def test_the_demo_leaves_the_real_config_alone(home):
    with Runtime(demo=True) as demo:
        demo.accept(rule := rule_for(FAN, "known"))
        assert demo.check_settings.accepted == [rule]
    assert not (home / "config.yaml").exists() and not Runtime().check_settings.accepted


def test_a_running_watcher_does_not_bring_an_accepted_finding_back(tmp_path):
    bench = Bench(tmp_path)
    inject(bench.campus, "fan")
    assert bench.run(4 * INTERVAL, bench.findings)
    (finding,) = bench.findings()
    bench.check_settings = bench.check_settings.model_copy(update={"accepted": [rule_for(finding, "ordered")]})
    close_accepted(bench.history.ledger, finding["id"], "ordered", bench.now)
    accepted_at = bench.now
    assert bench.run(10 * INTERVAL, lambda: min(bench.history.ledger.checked().values()) > accepted_at)
    assert [(each["state"], each["note"]) for each in bench.findings(0)] == [("cleared", "accepted: ordered")]


def test_a_config_that_is_put_in_place_of_the_users_has_none_of_their_rules(home):
    (home / "config.yaml").write_text("checks: {accepted: {device: old}}")
    with Runtime(demo=True) as runtime:
        runtime.config = runtime.config.model_copy(update={"checks": CheckSettings()})
        assert not runtime.check_settings.accepted
