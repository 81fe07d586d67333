"""Each stack member's model and serial number."""

import re
from collections.abc import Iterator

from netops.platforms.cisco_ios.views.idle import VERSION
from netops.views.reader import Source, reads
from netops.views.schemas.units import Unit

_MEMBER = re.compile(r"(?m)^ *(\*?) *(\d+) +\d+ +([A-Z]\S+) +\d+\.\S+ +\S")
_HEADING = re.compile(r"(?m)^ *Switch (\d+) *$")
_SERIAL = re.compile(r"(?i)System serial number *: *(\w+)")


@reads(Unit, VERSION)
def units(source: Source) -> Iterator[Unit]:
    """The active member, which has a star in the table, comes first and has no heading."""
    text = source.text(VERSION)
    if len(members := _MEMBER.findall(text)) < 2:
        return
    first, *rest = _HEADING.split(text)
    blocks = dict(zip(map(int, rest[::2]), rest[1::2], strict=True))
    for star, number, model in members:
        serial = _SERIAL.search(blocks.get(int(number), first if star else ""))
        yield Unit(device=source.device, unit=int(number), model=model, serial=serial[1] if serial else None)
