from netops.checks.finding import Finding
from netops.history.ledger import FindingEvent, Life, Lives
from netops.history.store import Event
from netops.history.timeline import Entry
from palapa_tui.dashboard.timeline.folding import folds
from palapa_tui.dashboard.timeline.rows import rows_of


def test_only_what_belongs_to_a_fault_is_folded_under_it():
    lives, entries = Lives(), []

    def found(time, check, device, subject, cause=None, **more):
        row = Finding(check, "critical", device, subject, "is down", **more).as_dict()
        life = lives.put(Life(lives.last_number + 1, check, row, time, time, time, cause=cause))
        told = FindingEvent.of(life, "opened", time)
        entries.append(Entry(time, device, "finding", subject, told.message, finding=life.id))

    def seen(time, device, kind, subject, view="interfaces"):
        event = Event(time, device, kind, subject, "down", view, time - 5)
        entries.append(Entry(time, device, kind, subject, "down", event=event))

    found(1000, "uplink-down", "a", "p1", far_device="b", far_subject="p2")
    found(1010, "bgp-down", "c", "10.0.0.1", cause=1)
    seen(995, "b", "link", "p2")
    seen(1005, "c", "session", "10.0.0.1", "bgp")
    seen(1020, "far", "change", "10.1.0.0/24", "routes")
    belong = list(entries[1:])
    seen(996, "a", "link", "p10")
    seen(997, "d", "link", "p1")
    seen(990, "a", "config", "p1", "config")
    seen(2000, "a", "link", "p1")
    found(3000, "unreachable", "e", "", cause=1)
    found(4000, "fan", "a", "fan1")
    seen(4001, "a", "change", "10.2.0.0/24", "routes")

    rows = rows_of(entries, [])
    ((head, under),) = folds(rows, lives).items()
    assert head == id(rows[-1])
    assert sorted(id(row["entry"]) for row in under) == sorted(map(id, belong))
