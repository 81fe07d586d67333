"""Yes or no, where the rows leave no doubt."""

from collections import defaultdict

from agent.guide.tables.asked import Asked
from agent.guide.tables.narrowing import KINDS, Narrowed

FULL = 90  # percent
_OFF = {"off", "none"}


def verdict(asked: Asked, found: Narrowed) -> bool | None:
    question, rows = asked.question, found.rows
    if not question.is_polar or question.has("not") or found.unread or found.blank:
        return None
    if question.has("differ"):
        values = defaultdict(set)
        for row in rows if asked.alike else ():
            values[row["device"]].add(row[asked.alike])
        return (len(set(map(frozenset, values.values()))) == 1) == question.has("same") if values else None
    if question.has("full") and rows and asked.measure in ("load", "in_use"):
        return any((row[asked.measure] or 0) >= FULL for row in rows)
    if asked.topic.name == "settings":
        return _of_a_setting(asked, found)
    if asked.judged and asked.columns:
        return None
    if asked.judged and rows and any(row.get("state") for row in rows):
        return _of_states(asked.judged, [row["state"] for row in rows if row["state"] not in ("absent", None)])
    if question.has("all") and found.is_narrowed:
        each_device = not asked.topic.label or asked.group == "device"
        return {row["device"] for row in rows} == {row["device"] for row in found.among} if each_device else None
    linked = question.has("attached") and len(question.devices) == 2
    return bool(rows) if found.is_narrowed or linked or (question.has("any") and not asked.measure) else None


def _of_states(judged: str, states: list[str]) -> bool | None:
    """All must be up for "up". Where only some are down, neither yes nor no is true."""
    if judged == "state" or not states:
        return None
    holding = set(map(KINDS["up" if judged == "fine" else judged].holds, states))
    return holding == {True} if len(holding) == 1 or judged in ("up", "fine") else None


def _of_a_setting(asked: Asked, found: Narrowed) -> bool | None:
    question, values = asked.question, {row["value"] for row in found.rows}
    if "not read" in values or len({row["setting"] for row in found.rows}) > 1:
        return None
    if question.has("all") and found.is_narrowed:
        return {row["device"] for row in found.rows} == {row["device"] for row in found.everything}
    wanted = values & _OFF if question.has("disabled", "down") else values - _OFF
    mixed = bool(values & _OFF and values - _OFF)
    return None if mixed and not question.has("any") else bool(wanted)
