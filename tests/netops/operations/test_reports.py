"""`report`, the idle times behind it, and filters that meet blanks."""

import pytest
from markdown_it import MarkdownIt

from netops.errors import InputError
from netops.lab.campus.faults import clear, inject
from netops.reports.document import escaped, markdown_table
from netops.views.schemas import Facts, Interface
from netops.views.schemas.units import Unit
from netops.views.where import matcher
from palapa_tui.tables import plain_report
from tests.netops.views.direct import canned_view

DAY = 86_400


def ios_port(last="never, output never", cleared="never", packets=0, state="down"):
    return (
        f"GigabitEthernet1/0/1 is {state}, line protocol is {state}\n  Hardware is Gigabit Ethernet\n"
        f'  Last input {last}, output hang never\n  Last clearing of "show interface" counters {cleared}\n'
        f"     {packets} packets input, 0 bytes, 0 no buffer\n     {packets} packets output, 0 bytes, 0 underruns\n"
    )


@pytest.mark.parametrize(
    ("shown", "version", "days"),
    [
        (ios_port("20w1d, output 14w2d", packets=9), "", 100),
        (ios_port("never, output 1y0w", packets=9), "", 365),
        (ios_port("20w1d, output never", packets=9), "", None),  # the input is only what reached the CPU
        (ios_port(packets=9), "", None),
        (ios_port(), "", 210),
        (ios_port(), "Switch uptime      : 1 week, 1 day", 8),
        (ios_port(cleared="2w0d"), "", 14),
        (ios_port(cleared="00:03:00"), "", None),
        (ios_port("00:00:01, output 00:00:01", packets=9, state="up"), "", None),
    ],
)
def test_how_long_an_ios_port_has_been_down(shown, version, days):
    outputs = {"show interfaces": shown, "show version": f"sw uptime is 30 weeks\n{version}"}
    (port,) = canned_view(Interface, "cisco_ios", outputs).rows
    assert port.last_change == (days and days * DAY)


def test_every_vendors_idle_ports_are_those_of_the_model(bare):
    bare.with_campus(12)
    truth = {
        (node.name, port.name)
        for node in bare.campus.nodes.values()
        for port in node.ports
        if not port.up and bare.now - port.changed >= 90 * DAY
    }
    assert len({bare.campus.nodes[name].platform for name, _ in truth}) == 3
    report = bare.ask("report", kind="ports", idle="90d")
    shown = bare.ask("show", view="interfaces", where="state=down last_change>90d")
    for rows in (report.rows, shown.rows):
        assert {(row["device"], row["interface"]) for row in rows} == truth
    assert {row["basis"] for row in report.rows} == {"the device", "the device's uptime"}
    assert "Cannot tell" in report.summary and " to Gi1/0/" in plain_report(report)


@pytest.mark.parametrize(("step", "days", "basis"), [(5, 100, "history, with gaps"), (50, 2, "the device's uptime")])
def test_history_reaches_past_a_restart_unless_it_has_long_gaps(bare, step, days, basis):
    port = {"interface": "ether2", "kind": "ethernet"}
    bare.write(Interface, port | {"state": "up"})
    bare.write(Interface, port | {"state": "down"})
    for _ in range(100 // step):
        bare.write(Interface, port | {"state": "down", "last_change": 2 * DAY}, after=step * DAY)
    bare.write(Facts, {"uptime": 2 * DAY}, after=0)
    (row,) = bare.ask("report", kind="ports", devices="sw", stored=True).rows
    assert row["idle"] == days * DAY and row["basis"].startswith(basis)


def test_a_filter_tells_of_the_blanks_that_decided():
    rows = [{"device": "a", "age": age, "state": state} for age, state in ((9, "up"), (None, "up"), (None, "down"))]
    remarks = {}
    for where in ("age>5 state=up", "age!=9", "age=", "state=up"):
        remarks[where] = len(list(filter(test := matcher(where, list(rows[0])), rows))), test.remark
    assert remarks == {
        "age>5 state=up": (1, "Left out: 1 row with no age, on a."),
        "age!=9": (2, "Included: 2 rows with no age, on a."),
        "age=": (2, ""),
        "state=up": (2, ""),
    }


def test_show_says_so_too(lab):
    assert "with no last_change" in lab.ask("show", view="interfaces", where="last_change>90d").summary


def test_a_first_handover_has_findings_restarts_and_edits(lab):
    fan, restart, edit = (inject(lab.campus, name) for name in ("fan", "reboot", "unsaved-config"))
    report = lab.ask("report", kind="handover")
    told = {(row["section"], row["device"]) for row in report.rows}
    assert {("stands", fan.device), ("happened", restart.device), ("changed", edit.device)} <= told
    assert "not being read" in report.summary
    page, _, appendix = plain_report(report).partition("## Appendix")
    assert len(page.splitlines()) < 60 and f"{fan.device}> " in appendix and f"{fan.device}> " not in page


def test_a_later_handover_has_notes_cleared_findings_and_changed_lines(lab, tmp_path):
    fan, _ = inject(lab.campus, "fan"), inject(lab.campus, "cpu")
    ids = {row["device"]: row["id"] for row in lab.ask("report", kind="handover").rows}
    standing = next(each for device, each in ids.items() if each and device != fan.device)
    lab.ask("ack", id=standing, note="Ana has it")
    clear(lab.campus, fan)
    odd = inject(lab.campus, "odd-ntp").device
    lab.now += 3600
    lab.ask("report", kind="handover", output=str(tmp_path / "out.md"))
    lab.network.sent.clear()
    rows = {row["section"]: row for row in lab.ask("report", kind="handover", stored=True).rows[::-1]}
    assert (rows["notes"]["note"], rows["happened"]["state"], rows["changed"]["device"]) == (
        "Ana has it",
        "cleared",
        odd,
    )
    assert any("198.51.100.123" in line for line in rows["changed"]["evidence"]) and not lab.network.sent
    assert "Ana has it" in (tmp_path / "out.md").read_text()


def test_with_nothing_stored_nothing_is_called_fine(bare):
    report = bare.ask("report", kind="handover", stored=True)
    assert report.status == 1 and "- Not known." in report.markdown and "**Not read:**" in report.markdown


def test_the_inventory_has_each_unit_and_keeps_a_device_that_was_not_read(bare):
    lab = bare.with_campus(12)
    dead = inject(lab.campus, "unreachable", "library-sw-2").device
    report = lab.ask("report", kind="inventory")
    serials = {row["device"]: row["serial"] for row in report.rows if row["member"] in (None, 1)}
    assert serials == {name: None if name == dead else node.serial for name, node in lab.campus.nodes.items()}
    assert [row["member"] for row in report.rows if row["member"]] == [1, 2, 1, 2]
    assert report.status == 1 and sum(row["count"] for row in report.sections[0].rows) == len(report.rows) - 1


@pytest.mark.parametrize(
    ("platform", "shown"),
    [
        (
            "cisco_ios",
            "System Serial Number : BBB2\n\nSwitch Ports Model      SW Version  SW Image  Mode\n"
            "     1 56    M7-48P  17.9.4      CAT9K     INSTALL\n*    2 32    M7-24T  17.9.4      CAT9K     INSTALL"
            "\n\nSwitch 01\n---------\nSystem Serial Number : AAA1\n",
        ),
        (
            "ruckus_fastiron",
            "UNIT 1: SL 1: M7-48P POE 48-port Management Module\n      Serial  #:AAA1\nUNIT 1: SL 2: X 2-port Module\n"
            "      Serial  #:ZZZ9\nUNIT 2: SL 1: M7-24T 24-port Management Module\n      Serial  #:BBB2\n",
        ),
    ],
)
def test_each_stack_member_has_its_own_model_and_serial(platform, shown):
    rows = canned_view(Unit, platform, {"show version": shown}).rows
    assert [(row.unit, row.model, row.serial) for row in rows] == [(1, "M7-48P", "AAA1"), (2, "M7-24T", "BBB2")]


@pytest.mark.parametrize("arguments", [{"kind": "ports", "idle": "soon"}, {"kind": "inventory", "since": "2h"}])
def test_a_slip_is_refused(bare, arguments):
    with pytest.raises(InputError):
        bare.ask("report", **arguments)


@pytest.mark.parametrize(
    "text", ["<img src=x>", "[a](b)", "# a", "1. a", "- a", "*a* _b_ a_b", "a | b", "`<b>", "&lt;"]
)
def test_outside_text_stays_text(text):
    parser = MarkdownIt().enable("table")
    for source in (escaped(text), markdown_table([{"a": text}])):
        tokens = parser.parse(source)
        inline = [token for token in tokens if token.type == "inline"][-1]
        assert [(child.type, child.content) for child in inline.children] == [("text", text)]
