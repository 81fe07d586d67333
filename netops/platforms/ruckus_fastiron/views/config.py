"""What only the configuration tells: the host name, masks, the VLAN of a ve, and a switch image's own address."""

from collections.abc import Iterator

from netops.platforms.ruckus_fastiron.views.names import port_name
from netops.views.reader import Source

RUNNING = "show running-config"


def statements(source: Source, start: str) -> Iterator[tuple[str, list[str]]]:
    """The section of each statement that begins with the words `start`, and its other words.

    An account that may not read the configuration gets none, and so rows with fewer fields.
    """
    for row in source.result(RUNNING).rows or ():
        if row["line"].startswith(start) and f"{row['line']} ".startswith(f"{start} "):
            yield "" if row["section"] == row["line"] else row["section"], row["line"].removeprefix(start).split()


def section_port(section: str) -> str | None:
    return port_name(section.removeprefix("interface ")) if section.startswith("interface ") else None


def ve_vlans(source: Source) -> dict[str, int]:
    """From 09.0 there is no `router-interface`, and a ve has the number of its VLAN."""
    if bound := {f"ve{ve[0]}": int(vlan.split()[1]) for vlan, ve in statements(source, "router-interface ve")}:
        return bound
    return {f"ve{ve[0]}": int(ve[0]) for _, ve in statements(source, "interface ve")}
