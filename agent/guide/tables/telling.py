"""A table's rows in words: listed, counted, grouped, summed or ranked."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from agent.guide.tables.asked import Asked
from agent.guide.tables.narrowing import WORKING, Narrowed
from agent.guide.tables.rows import grouped
from agent.guide.wording import Statement, Wording, sentence
from netops.inventory import Inventory
from netops.results import Row
from netops.rows import cell_text
from netops.views.normalize import natural_key

SPELLED_OUT = 5  # rows whose values are told; more are only named
COUNTERS = ("errors", "crc_errors", "drops", "flaps")
_NAMED = 14
_KINDS = {"inventory": "role", "subscribers": "service"}
_ENDPOINTS = {"printer": "printer", "camera": "camera", "phone": "phone", "access-point": "access point"}
_NO_VALUE: Sequence[object] = (None, "", (), [])


class Telling:
    def __init__(self, asked: Asked, found: Narrowed, inventory: Inventory) -> None:
        self._asked, self._found, self._inventory = asked, found, inventory
        self._topic, self._question = asked.topic, asked.question
        self._say = Wording(asked.question)
        self._scope = self._say.scope(asked.question)
        # Many rows of one device name it once.
        self._only_device = (
            len(found.rows) > _NAMED // 2 and len({row["device"] for row in found.rows}) == 1 and not asked.rank
        )
        if self._only_device and not asked.question.devices:
            self._scope = self._say("on {devices}", devices=found.rows[0]["device"])
        self._device_noun = asked.question.first("switch", "router") or "device"
        own = {"endpoint": _ENDPOINTS.get(asked.question.first(*_ENDPOINTS) or ""), "device": self._device_noun}
        own["stack member"] = "stack port" if asked.question.has("stack-link") else None
        self.noun = own.get(self._topic.noun) or self._topic.noun

    def none(self) -> Statement:
        if self._topic.name == "wifi-clients" and not self._found.everything:  # Palapa may not read their controller
            return self._unknown("signal")
        if self._topic.name == "ports" and (ports := self._question.ports) and not self._found.among:
            return Statement(self._say("There is no port {port} {scope}.", port=", ".join(ports), scope=self._scope))
        return Statement(
            sentence(self._say("{scope}, there are no {things}.", scope=self._scope, things=self._things()))
        )

    def counted(self) -> Statement:
        rows, every = self._distinct(self._found.rows), self._found.rows
        text = f"{self._scope}: {len(rows):,} {self._things(len(rows))}"
        parts = _parts(rows, _KINDS.get(self._topic.name, "state")) if len(rows) == len(every) else ""
        if self._question.has("share") and (whole := len(self._distinct(self._found.among))):
            parts = f" ({len(rows)}/{whole}, {len(rows) / whole:.0%})"
        return Statement(f"{sentence(text)}{parts}.", [f"{len(rows):,}"], rows)

    def listed(self, rows: Sequence[Row]) -> Statement:
        say, by_state = self._say, self._topic.name != "ports"
        rows = self._distinct(rows) if self._topic.name == "vlans" else rows
        rows = sorted(
            rows, key=lambda row: (by_state and not _is_at_fault(row), not row.get("to") and "capabilities" in row)
        )
        if len(rows) == 1:
            return self._one(rows[0])
        head = sentence(f"{self._scope}, {len(rows):,} {self._things()}")
        brief = self._asked.columns or len(self._asked.told) < 4
        if len(rows) <= (_NAMED if brief else SPELLED_OUT):
            return Statement("\n".join([f"{head}:", *(f"- {self._line(row)}" for row in rows)]), rows=rows)
        at_fault = list(filter(_is_at_fault, rows)) if by_state else []
        named = say.some(map(self._line, at_fault), SPELLED_OUT, "; ") or say.some(map(self._label, rows), _NAMED)
        if len(columns := self._asked.columns) == 1 and len({row[columns[0]] for row in rows}) <= SPELLED_OUT:
            return Statement(f"{head}: {self._by_value(rows, columns[0])}.", rows=rows)
        return Statement(f"{head}{_parts(rows, 'state')}: {named}.", rows=rows)

    def alike(self) -> Statement:
        """The rarest value first, as it is the one to look at."""
        say, column, lines = self._say, self._asked.alike, []
        for what, rows in grouped(self._found.rows, lambda row: row.get("setting", column)).items():
            having = defaultdict(list)
            for device, own in grouped(rows, lambda row: row["device"]).items():
                having[", ".join(self._setting(row, column) for row in own)].append(device)
            for place, (value, names) in enumerate(sorted(having.items(), key=lambda item: len(item[1])), 1):
                where = say.some(names, _NAMED)
                if place == len(having) and len(names) > _NAMED // 2 and not self._found.is_narrowed:
                    where = say(
                        "all {number} devices" if place == 1 else "the other {number} devices", number=len(names)
                    )
                lines.append(say("{what} is {value} on {devices}.", what=say.title(what), value=value, devices=where))
        values = {cell_text(row[column]) for row in self._found.rows}
        plain = len(lines) == len(self._question.devices) == 1 and values.isdisjoint(("on", "off", "none", "not read"))
        return Statement("\n".join(map(sentence, lines[:_NAMED])), sorted(values) if plain else [], self._found.rows)

    def _setting(self, row: Row, column: str) -> str:
        """Of several devices, only a detail that says who may connect is worth setting them apart by."""
        value, detail = cell_text(row[column]) or "-", row.get("detail") or ""
        value = self._say("enabled" if value == "on" else value) if value in ("on", "off") else value
        telling = detail.startswith("from ") or (
            detail and (len(self._question.devices) == 1 or self._question.has("subscriber"))
        )
        return f"{value} ({detail})" if telling else value

    def lacking(self, unread: Sequence[str]) -> Statement:
        """The devices, or the sites, that have no such row."""
        say, having, of_sites = self._say, {row["device"] for row in self._found.rows}, self._asked.group == "site"
        names = [each.name for each in self._inventory if self._question.chooses(each) and each.name not in unread]
        names = [name for name in names if name not in having]
        noun, things = self._device_noun, self._things()
        if of_sites:
            served = {each.site for each in self._inventory if each.name in (*having, *unread)}
            names = list(dict.fromkeys(each.site for each in self._inventory if each.site and each.site not in served))
            noun, things = "site", f"{things} ({self._question.selector})" if self._question.groups else things
        template = (
            "{devices} without {things}: {names}." if names else "{scope}, there are no {devices} without {things}."
        )
        devices = say.counted(len(names), noun) if names else say.things(noun)
        text = say(template, scope=self._scope, devices=devices, things=things, names=say.some(names, _NAMED))
        return Statement(
            sentence(text), rows=[{self._asked.group: name} for name in names], columns=[self._asked.group]
        )

    def by_group(self) -> Statement:
        say, group, rows = self._say, self._asked.group, self._found.rows
        sizes = {name: len(self._distinct(own)) for name, own in self._groups().items()}
        named: Iterable[str] = (
            (f"{name} ({size:,})" for name, size in sizes.items()) if max(sizes.values()) > 1 else sizes
        )
        if (
            len(rows) <= SPELLED_OUT
            and self._topic.label
            and self._topic.name != "vlans"
            and not self._question.has("each")
        ):
            named = map(self._line, rows)
        groups = say.counted(len(sizes), self._device_noun if group == "device" else say.title(group))
        text = say(
            "{groups} with {things}: {names}.", groups=groups, things=self._things(), names=say.some(named, _NAMED)
        )
        return Statement(
            text, rows=[{group: name, "count": size} for name, size in sizes.items()], columns=[group, "count"]
        )

    def summed(self) -> Statement:
        say, measure, mean = self._say, self._asked.measure, self._question.has("average")
        values = [row[measure] for row in self._found.rows if row[measure] is not None]
        self._found.blank += len(self._found.rows) - len(values)
        if not values:
            return self._unknown(measure)
        value = say.value(measure, fmean(values) if mean else sum(values))
        template = (
            "{scope}, {what} averages {value} over {things}."
            if mean
            else "{scope}, {what} totals {value} over {things}."
        )
        things = f"{len(values)} {self._things(len(values))}"
        text = say(template, scope=self._scope, what=say.title(measure), value=value, things=things)
        return Statement(sentence(text), value.split()[:1], self._found.rows)

    def versions(self) -> Statement:
        """Two makers' versions cannot be compared."""
        say, newest, lines = self._say, self._asked.rank in ("newest", "most"), []
        template = (
            "The newest {vendor} version is {version}, on {names}."
            if newest
            else "The oldest {vendor} version is {version}, on {names}."
        )
        for vendor, rows in grouped(
            (row for row in self._found.rows if row["version"]), lambda row: row["vendor"]
        ).items():
            version = (max if newest else min)((row["version"] for row in rows), key=natural_key)
            names = say.some(row["device"] for row in rows if row["version"] == version)
            lines.append(say(template, vendor=vendor, version=version, names=names))
        return Statement("\n".join(lines), rows=self._found.rows) if lines else self._unknown("version")

    def ranked(self, highest: bool) -> Statement:
        say, asked, top = self._say, self._asked, self._asked.top[1]
        counts_rows = asked.group and self._question.has("neighbor", "port", "count") and asked.measure not in COUNTERS
        by_count = not asked.measure or asked.group in ("model", "version", "vendor") or counts_rows
        by_count = by_count or (
            asked.measure in ("signal", "uptime")
            and bool(asked.group)
            and bool(self._topic.label)
            and not self._question.has("signal", "uptime")
        )
        measure = "count" if by_count else asked.measure
        if by_count and not asked.group and self._question.has("inbound", "outbound", "traffic", "uptime", "speed"):
            return self._unknown(self._say("that figure"))
        if by_count or (asked.group and (self._topic.adds_up or measure in ("used", "free"))):
            rows, columns = self._totals(measure, highest), ["name", measure]
            lines = [(row["name"], f"{row['name']} ({say.value(measure, row[measure])})") for row in rows]
        else:
            rows, columns = [row for row in self._found.rows if row.get(measure) is not None], []
            lines = [(self._label(row), self._line(row, [] if measure == "traffic" else [measure])) for row in rows]
        if not rows:
            return self._unknown(measure)
        order = sorted(range(len(rows)), key=lambda at: rows[at][measure], reverse=highest)
        best = rows[order[0]][measure]
        if measure in COUNTERS and highest and not best:
            return Statement(
                sentence(say("{scope}, there are no {things}.", scope=self._scope, things=say.title(measure)))
            )
        order = [at for at in order if rows[at][measure] or not (highest and measure in COUNTERS)]
        winners = order[:top] or [at for at in order if rows[at][measure] == best]
        if by_count or measure in COUNTERS:
            what = say(
                "The most {things}" if highest else "The fewest {things}",
                things=self._things() if by_count else say.title(measure),
            )
        else:
            what = say("The highest {what}" if highest else "The lowest {what}", what=say.title(measure))
        tie = say(", a tie") if len(winners) > 1 and not top else ""
        text = f"{what} {self._scope}{tie}: {say.some((lines[at][1] for at in winners), max(top, 8), '; ')}."
        if len(order) == 2 and len(winners) == 1:  # a comparison
            text = f"{text[:-1]}, {say('against')} {lines[order[1]][1]}."
        keys = [*lines[order[0]][0].split(), say.value(measure, best).split()[0]] if len(winners) == 1 else []
        return Statement(text, keys, [rows[at] for at in order[: max(top, len(winners), SPELLED_OUT)]], columns)

    def _one(self, row: Row) -> Statement:
        say, asked, question = self._say, self._asked, self._question
        own = [] if self._topic.name == "vlans" else [row["device"]]
        name = " ".join(dict.fromkeys([*own, *self._label(row).split()]))
        told = [column for column in asked.told if row.get(column) not in _NO_VALUE]
        if asked.columns and not set(asked.columns) & set(told):
            state = f" ({row['state']})" if row.get("state") else ""
            return Statement(
                say(
                    "I could not find out: {name} gives no {what}.", name=name + state, what=say.title(asked.columns[0])
                ),
                rows=[row],
            )
        vital = [column for column in told if column in asked.columns] or (told[:1] if question.is_polar else told[:3])
        keys = [say.value(column, row[column]).split()[0] for column in vital]
        if not (question.ports or question.vlans or question.is_polar or (question.devices and not self._topic.label)):
            keys += self._label(row).split()[-1:] if question.has("which") or not asked.columns else []
        if question.has("which") and not asked.columns and not self._topic.label:
            keys = [row["device"]]
        return Statement(f"{name}: {say.cells(row, told) or self._things(1)}.", keys, [row])

    def _by_value(self, rows: Sequence[Row], column: str) -> str:
        groups = grouped(rows, lambda row: self._say.cells(row, [column]) or "-")
        few = {value: self._say.some(map(self._label, own)) for value, own in groups.items() if len(own) <= SPELLED_OUT}
        return "; ".join(f"{value} ({few.get(value, len(own))})" for value, own in groups.items())

    def _unknown(self, column: str) -> Statement:
        return Statement(self._say("I could not find out: no device gives {what}.", what=self._say.title(column)))

    def _things(self, number: float = 2) -> str:
        found, vlans = self._found, self._question.vlans
        if self._topic.name == "vlans" and vlans:
            return f"VLAN {', '.join(map(str, vlans))}"
        noun = "LAG" if self._counts_lags else self.noun
        return " ".join([self._say.things(noun, number, found.kinds), *found.conditions])

    @property
    def _counts_lags(self) -> bool:
        return self._topic.name == "lags" and self._asked.wants_count and not self._question.has("port")

    def _label(self, row: Row) -> str:
        if self._topic.name == "vlans":
            return f"VLAN {row['vlan']}"
        known = self._topic.label and (list(self._question.devices) == [row["device"]] or self._only_device)
        own = (cell_text(row[column]) for column in self._topic.label if row.get(column))
        return " ".join([*([] if known else [row["device"]]), *own])

    def _line(self, row: Row, also: Sequence[str] = ()) -> str:
        cells = self._say.cells(row, dict.fromkeys([*also, *self._asked.told]))
        return f"{self._label(row)} ({cells})" if cells else self._label(row)

    def _distinct(self, rows: Sequence[Row]) -> list[Row]:
        once = ["device", "lag"] if self._counts_lags else self._topic.once
        return list({tuple(row.get(column) for column in once): row for row in rows}.values()) if once else list(rows)

    def _groups(self) -> dict[str, list[Row]]:
        group = self._asked.group or "device"
        names: dict[str, Callable[[Row], str]] = {
            "site": lambda row: getattr(self._inventory.get(row["device"]), "site", None) or "-",
            "port": lambda row: f"{row['device']} {row['interface']}",
            "vlan": lambda row: f"VLAN {row['vlan']}",
        }
        return grouped(self._found.rows, names.get(group, lambda row: cell_text(row[group])))

    def _totals(self, measure: str, highest: bool) -> list[Row]:
        """A device with none has the fewest."""
        groups = self._groups()
        if not highest and self._asked.group in ("", "device"):
            groups = {row["device"]: [] for row in self._found.among} | groups
        return [
            {
                "name": name,
                measure: len(self._distinct(rows)) if measure == "count" else sum(row[measure] or 0 for row in rows),
            }
            for name, rows in groups.items()
        ]


def _is_at_fault(row: Row) -> bool:
    return row.get("state") not in (*WORKING, None, "absent")


def _parts(rows: Sequence[Row], column: str) -> str:
    """Such as " (12 up, 40 down)", where they differ."""
    counts = Counter(row.get(column) for row in rows)
    told = ", ".join(f"{number} {value}" for value, number in counts.most_common())
    return f" ({told})" if len(counts) > 1 and all(counts) else ""
