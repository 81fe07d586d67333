import stat
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from agent.tools.excerpt import excerpt
from agent.tools.operations import OperationTool
from netops.errors import InputError
from netops.lab.campus.faults import inject
from netops.lab.quirks import Quirks
from netops.operations import OPERATIONS

CONFIG = """Current configuration : {size} bytes
!
! Last configuration change at 10:00:{size} UTC Mon Mar 2 2026 by {by}
version 15.2
hostname dev
snmp-server community {secret} RO
end"""


def running(size=10, by="ana", secret="Fir5tSecret"):
    return {"show running-config": CONFIG.format(size=size, by=by, secret=secret)}


def statuses(report):
    return [row["status"] for row in report.rows]


def test_a_changed_secret_makes_a_version_and_is_stored_nowhere(scripted, home):
    ask = scripted("cisco_ios", outputs := running())
    assert statuses(ask("backup")) == ["first"]
    outputs.update(running(size=11))
    assert statuses(ask("backup")) == ["unchanged"]
    outputs.update(running(size=12, by="bo", secret="Sec0ndSecret"))
    assert "by bo at 10:00:12" in ask("diff").summary

    assert [(row["version"], row["by"]) for row in ask("backup", list=True).rows] == [(1, "ana"), (2, "bo")]
    for report in ask("diff"), ask("diff", since="1", until="2"), ask("diff", since="1"):
        (change,) = report.rows
        removed, added = (line[1:] for line in change["diff"].splitlines() if line[0] in "+-")
        assert removed != added
        assert added.startswith("snmp-server community ***~")
    assert added in ask("backup", show="DEV").sections[0].text
    assert removed in ask("backup", show="1").rows[0]["text"]
    store = ask.runtime.history
    assert "Secret" not in "".join(store.body(record.id) for record in store.records("config"))
    assert stat.S_IMODE((home / "fingerprint.key").stat().st_mode) == 0o600
    assert "~" not in ask("run", devices="dev", command=["show running-config"]).rows[0]["text"]
    outputs.update(running(size=13, by="bo", secret="Th1rdSecret"))
    assert statuses(ask("backup")) == ["changed"]


def test_a_new_key_makes_secrets_unknown_and_not_changed(scripted, home):
    ask = scripted("cisco_ios", running())
    ask("backup")
    (home / "fingerprint.key").unlink()
    for report in ask("diff"), ask("diff", since="1"):
        assert [(row["subject"], row["change"]) for row in report.rows] == [("secrets", "unknown")]
    (home / "fingerprint.key").unlink()  # `diff` has backed the config up under the second key
    assert statuses(ask("backup")) == ["rekeyed"]


def test_a_change_that_was_undone_still_shows(scripted):
    ask = scripted("cisco_ios", outputs := running())
    for version in running(), running(size=11, by="bo", secret="Temp0rary"), running(size=12, by="cy"):
        outputs.update(version)
        ask("backup")
    (change,) = ask("diff", since="1").rows
    assert (change["after"], change["by"]) == ("changed, and changed back", "cy, bo")


@pytest.mark.parametrize("how", ["ends early", "connection drops", "rejected"])
def test_a_cut_off_config_is_not_stored(scripted, how):
    ask = scripted("cisco_ios", outputs := running())
    if how == "ends early":
        outputs["show running-config"] = outputs["show running-config"].removesuffix("end")
    elif how == "rejected":
        outputs.clear()
    else:
        ask.lab.quirks["dev"] = Quirks(drops="show running-config")
    report = ask("backup")
    assert (report.status, statuses(report), len(report.problems)) == (1, ["failed"], 1)
    assert not ask("backup", list=True).rows


def test_backups_at_once_make_one_version(scripted):
    ask = scripted("cisco_ios", running())
    with ThreadPoolExecutor() as pool:
        found = sorted(status for report in pool.map(ask, ["backup"] * 3) for status in statuses(report))
    assert found == ["first", "unchanged", "unchanged"]


def test_each_main_vendor_says_who_changed_its_config(ask, campus):
    assert set(statuses(ask("backup"))) == {"first"}
    edited = {inject(campus, "unsaved-config", name).device for name in ("library-sw-1", "library-sw-2")}
    campus.nodes["core-1"].community = "an0ther"
    report = ask("backup")
    assert {row["device"]: row["by"] for row in report.rows if row["status"] == "changed"} == {
        **dict.fromkeys(edited, "admin"),
        "core-1": None,
    }
    diffs = {row["device"]: row["diff"] for row in ask("diff", backups=True).rows}
    assert diffs.keys() == {*edited, "core-1"}
    assert "+ description Reserved for projector" in diffs["library-sw-1"]
    store = ask.runtime.history
    kept = "".join(store.body(record.id) for record in store.records("config"))
    assert not [node for node in campus.nodes.values() if node.community in kept or node.secret[32:] in kept]
    with pytest.raises(InputError, match="different devices"):
        ask("diff", since="1", until="2")


async def test_the_model_asks_what_changed_since_a_time(scripted):
    ask = scripted("cisco_ios", outputs := running())
    ask("backup")
    outputs.update(running(size=12, by="bo", secret="Sec0ndSecret"))
    tool = OperationTool(OPERATIONS["diff"], ask.runtime)
    call = SimpleNamespace(id="1", caller="model", approved=False, session="", emit=lambda event: None)
    answer = excerpt(await tool.run(tool.validate({"since": "yesterday"}), call))
    assert tool.name == "what_changed"
    assert "dev config changed by bo at 10:00:12" in answer.splitlines()[0]
    assert "Secret" not in answer
