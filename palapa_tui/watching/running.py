"""Making this process the home's watcher."""

import gc
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from netops.checks.notifying.outbox import Target
from netops.inventory import Inventory, load_inventory
from netops.watch.watcher import Watcher
from palapa_tui.runtime import Runtime, explained

_COLLECTIONS = 50_000, 5, 5  # a command that soon ends can put off collecting its garbage, and a watcher cannot


@contextmanager
def watching(
    runtime: Runtime, devices: str, interval: float, say: Callable[[str], None], targets: Sequence[Target] = ()
) -> Iterator[Watcher]:
    """A watcher that has the home's lock, and is yet to `run`. Its problems go to `runtime.warn`."""
    interval = int(interval) if interval == int(interval) else interval
    watcher = Watcher(
        runtime, devices, interval, say=say, warn=runtime.warn, explain=explained, follow=_follower(runtime),
        targets=targets, tidy=lambda: runtime.audit.expire(runtime.config.audit.watch_mb),
    )  # fmt: skip
    gc.set_threshold(*_COLLECTIONS)
    with runtime.as_watcher(watcher.status), runtime.audit.kept_open():
        yield watcher


def note_signals() -> list[int]:
    """The list gains each signal to stop."""
    received: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: received.append(number))
    return received


def _follower(runtime: Runtime) -> Callable[[], Inventory | None]:
    """Gives the inventory once it has been edited. A file that is still being written is left for the next call."""

    def version() -> object:
        with suppress(OSError):
            found = runtime.inventory_path.stat()
            return found.st_ino, found.st_mtime_ns, found.st_size
        return None

    loaded = seen = version()

    def follow() -> Inventory | None:
        nonlocal loaded, seen
        before, seen = seen, version()
        if seen != before or seen == loaded:
            return None
        loaded, inventory = seen, load_inventory(runtime.inventory_path)
        for warning in inventory.warnings:
            runtime.warn(warning)
        return inventory

    return follow
