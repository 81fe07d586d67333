"""RouterOS exports in which a menu says `#error exporting`."""

import pytest

PLATFORM = "mikrotik_routeros"
FAILED = '#error exporting "/ip/socks" (timeout)\n'


def export(socks="/ip socks\nset port=1081\n/ip socks access\nadd action=deny\n", name="gw"):
    head = "# 2031-02-03 04:05:06 by RouterOS 7.12\n/ip pool\nadd name=lan\n"
    return {"/export": f"{head}{socks}/system identity\nset name={name}\n"}


def changed_lines(report):
    return [line for row in report.rows for line in (row["diff"] or "").splitlines() if line[0] in "+-"]


@pytest.mark.parametrize("line", [FAILED, "#error exporting /ip socks\n", "#error exporting /ip/socks\n"])
def test_a_standing_error_is_stored_and_named(scripted, line):
    ask = scripted(PLATFORM, export(line))
    report = ask("backup")
    assert (report.rows[0]["status"], report.rows[0]["missing"]) == ("first", "/ip socks")
    assert "dev (/ip socks)" in report.summary
    assert ask("backup").rows[0]["status"] == "unchanged"
    assert line.strip() in ask("backup", show="dev").rows[0]["text"]
    assert ask("diff", since="1").rows == []


def test_a_menu_that_fails_once_is_not_deleted_and_makes_no_version(scripted):
    ask = scripted(PLATFORM, outputs := export())
    ask("backup")
    outputs.update(export(FAILED))
    for report in ask("diff"), ask("diff", since="1"):
        assert [(row["change"], row["subject"]) for row in report.rows] == [("unknown", "/ip socks")]
    [row] = ask("backup").rows
    assert (row["status"], row["version"], row["missing"]) == ("unchanged", 1, "/ip socks")


@pytest.mark.parametrize(("port", "status"), [(1081, "unchanged"), (1082, "changed")])
def test_a_menu_that_is_back_is_compared_with_the_last_version_that_had_it(scripted, port, status):
    ask = scripted(PLATFORM, outputs := export("/ip socks\nset port=1081\n"))
    ask("backup")
    outputs.update(export(FAILED, name="edge"))
    assert changed_lines(ask("diff")) == ["-set name=gw", "+set name=edge"]
    assert [row["version"] for row in ask("backup", list=True).rows] == [1, 2]
    outputs.update(export(f"/ip socks\nset port={port}\n", name="edge"))
    assert ask("backup").rows[0]["status"] == status
    assert ("+set port=1082" in changed_lines(ask("diff"))) == (status == "changed")
