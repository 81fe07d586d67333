"""A device's series: which of them a person means, and how they read."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from netops.errors import InputError
from netops.history.chart import GAP, WORST_IS_LOW, amount, chart, gaps_in, stretches
from netops.history.metrics import METRICS, NAMES
from netops.history.store import HistoryStore, Series
from netops.history.times import clock_time
from netops.identifiers import same_interface
from netops.report import Section
from netops.results import Row
from netops.views.normalize import natural_key
from netops.views.schemas import SCHEMAS, Interface
from netops.wording import some

WORDS = {
    "traffic": ("rx_bps", "tx_bps"),
    **dict.fromkeys(("optics", "optic", "light"), ("rx_dbm", "tx_dbm")),
    **dict.fromkeys(("poe", "power"), ("watts",)),
    **dict.fromkeys(("pool", "pools", "dhcp"), ("pool_used",)),
    "bgp": ("prefixes",),
    "mem": ("memory",),
    "temp": ("temperature",),
    **{metric: (metric,) for metric in METRICS},
}
_TITLES = {
    "rx_bps": "in", "tx_bps": "out", "rx_dbm": "light in", "tx_dbm": "light out", "watts": "PoE", "pool_used": "in use",
}  # fmt: skip
_MAIN = ("rx_bps", "tx_bps", "cpu", "memory")
_MOST_CHARTS = 6
_TALL, _SHORT = 8, 4  # lines


def metrics_named(word: str) -> Sequence[str]:
    if word.lower() not in WORDS:
        raise InputError(f"There is no metric {word[:80]!r}. Choose from {', '.join(METRICS)}.")
    return WORDS[word.lower()]


def chosen_series(
    history: HistoryStore, device: str, subject: str, metrics: Sequence[str], since: float, until: float
) -> list[Series]:
    """Raises InputError if the device has series, and none of that subject."""
    subjects: Sequence[str | None] = [None]
    if subject and (known := _subjects(history, device)):
        exact = [name for name in known if name.casefold() == subject.casefold()]
        if subject.lower() in WORDS and not (exact and subject.lower() not in METRICS):
            metrics = WORDS[subject.lower()]
        else:
            subjects = _meant(subject, known, device)
    found = [
        each
        for name in subjects
        for metric in metrics or [None]  # type: ignore[list-item]
        for each in history.series(device, name, metric, since, until)
    ]
    return sorted(found, key=lambda each: (natural_key(each.subject), list(METRICS).index(each.metric)))


def _subjects(history: HistoryStore, device: str) -> list[str]:
    narrowed: dict[str, dict[str, Any]] = {"dhcp": {"kind": "pool"}}
    rows = (
        (view, each.row)
        for view in NAMES
        for each in history.held(SCHEMAS[view], device=device, **narrowed.get(view, {}))
    )
    return sorted({subject for view, row in rows for subject, _ in NAMES[view](row)}, key=natural_key)


def _meant(typed: str, known: Sequence[str], device: str) -> list[str]:
    """A port in any spelling, with its optic's lanes; or a sensor, pool or peer by some of its words."""
    ports = {name: name.partition(" lane ")[0] for name in known}
    asked = set(typed.casefold().split())
    for found in (
        [name for name, port in ports.items() if typed.casefold() in (name.casefold(), port.casefold())],
        [name for name, port in ports.items() if same_interface(port, typed)],
        [name for name in known if asked <= set(name.casefold().split())],
    ):
        if found:
            return found
    numbered = [name for name in known if name[-1].isdigit()]
    examples = f"a port, such as {some(numbered, 3)}, or " if numbered else ""
    words = dict.fromkeys([*(name for name in known if name not in numbered), *METRICS])
    raise InputError(f"{device} has no history of {typed[:80]!r}. Give {examples}one of {some(words, 30)}.")


def sections(
    history: HistoryStore, found: Sequence[Series], since: float, until: float, width: int, one_subject: bool
) -> list[Section]:
    """Charts; or for many series, a table of them with the charts of CPU and memory."""
    moving = [each for each in found if each.metric not in ("errors", "drops") or any(p.peak for p in each.points)]
    few = len(moving) <= _MOST_CHARTS or (one_subject and len({each.subject.split()[0] for each in found}) == 1)
    drawn = moving or found if few else [each for each in moving if each.metric in ("cpu", "memory")][:_MOST_CHARTS]
    speeds = {
        held.row.interface: held.row.speed
        for held in history.held(Interface, since, until, device=found[0].device)
        if held.row.speed
    }
    charts = [_chart(each, speeds.get(each.subject), since, until, width) for each in drawn[: _MOST_CHARTS * 2]]
    rest = [each for each in found if not any(each is other for other in drawn[: _MOST_CHARTS * 2])]
    if not few:
        rest = [each for each in rest if any(point.peak for point in each.points)]
        rest.sort(key=lambda each: -max(point.peak for point in each.points) if each.unit == "bit/s" else 1)
    title = "" if few else "The rest that is not zero, the busiest first. Name one for its chart"
    return [*charts, *([Section(title, [_figures(each, since, until) for each in rest])] if rest else [])]


def _figures(series: Series, since: float, until: float) -> Row:
    points = series.points
    weights = [max(1, end - start) for start, end, _ in stretches(points, since, until)]
    values = {
        "last": points[-1].value,
        "low": min(point.low for point in points),
        "mean": fmean([point.value for point in points], weights),
        "peak": max(point.peak for point in points),
    }
    shown = {name: amount(value, series.unit) for name, value in values.items()}
    return {"subject": series.subject, "metric": series.metric, **shown}


def _chart(series: Series, speed: int | None, since: float, until: float, width: int) -> Section:
    figures, unit = _figures(series, since, until), series.unit
    top = 100 if unit == "%" else speed * 1e6 if speed and unit == "bit/s" else None
    word = "low" if unit in WORST_IS_LOW else "peak"
    worst = max(series.points, key=lambda point: -point.low if word == "low" else point.peak)
    share = f" ({worst.peak / top:.0%} of the link)" if top and unit == "bit/s" else ""
    lines = [
        chart(series.points, unit, since, until, width, _TALL if series.metric in _MAIN else _SHORT, top),
        f"{word} {figures[word]}{share} at {clock_time(worst.time)[5:16]}",
        f"mean {figures['mean']}, last {figures['last']}",
    ]
    lines[-1] += f", peak {figures['peak']}" if unit == "prefixes" else ""
    lines[-1] += "; the link's speed is not known" if unit == "bit/s" and not top else ""
    lines[-1] += f"; {GAP} marks no reading" if GAP in lines[0] else ""
    if len(joined := ", ".join(lines[1:])) <= width:
        lines[1:] = [joined]
    name = " ".join(dict.fromkeys((series.subject, _TITLES.get(series.metric, series.metric))))
    return Section(name, text="\n".join(lines))


def lacking(found: Sequence[Series], since: float, until: float) -> str:
    """A sentence on the longest gaps of the fullest series."""
    missing = gaps_in(max((each.points for each in found), key=len), since, until)
    longest = sorted(sorted(missing, key=lambda gap: gap.since - gap.until)[:3])
    told = "; ".join(f"from {clock_time(gap.since)} to {clock_time(gap.until)}" for gap in longest)
    more = f"; and in {len(missing) - len(longest)} shorter gaps" if len(missing) > len(longest) else ""
    return f"No readings {told}{more}." if missing else ""
