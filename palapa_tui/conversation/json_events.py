"""Events as `--once --json` and the REST server send them."""

from collections.abc import Iterator

from agent.events import Delta, Event, Output
from palapa_tui.tables import plain_report


def json_lines(event: Event) -> Iterator[str]:
    """Clients that read only `delta` get an answer in code's words too."""
    if isinstance(event, Output):
        yield Delta(plain_report(event.report)).as_json()
    yield event.as_json()
