"""Long numbers as people read them. They stay numbers, so tables still sort and filter by their values."""

from collections.abc import Sequence

from netops.results import Row

DURATIONS = ("uptime", "age", "last_change", "expires_in", "idle")


class _Duration(int):
    def __str__(self) -> str:
        minutes, seconds = divmod(abs(self), 60)
        parts = [(minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "m"), (seconds, "s")]
        first = next((index for index, (amount, _) in enumerate(parts) if amount), 3)
        text = "".join(f"{amount}{unit}" for amount, unit in parts[first : first + 2] if amount)
        return ("-" if self < 0 else "") + (text or "0s")


class _Rate(int):
    def __str__(self) -> str:
        for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
            if self >= size:
                return f"{self / size:.1f}{unit}"
        return str(int(self))


_TYPES: dict[str, type[int]] = {**dict.fromkeys(DURATIONS, _Duration), "rx_bps": _Rate, "tx_bps": _Rate}


def readable(rows: Sequence[Row]) -> Sequence[Row]:
    types = [(column, kind) for column, kind in _TYPES.items() if rows and column in rows[0]]
    if not types:
        return rows
    return [row | {column: kind(row[column]) for column, kind in types if row[column] is not None} for row in rows]
