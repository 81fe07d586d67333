"""Each stack member's model and serial number."""

import re
from collections.abc import Iterator

from netops.views.reader import Source, reads
from netops.views.schemas.units import Unit

_VERSION = "show version"
_UNIT = re.compile(r"UNIT (\d+): SL \d+: (\S+) .*Management Module *(?:\n\s*Serial +#: *(\S+))?")


@reads(Unit, _VERSION)
def units(source: Source) -> Iterator[Unit]:
    if len(members := _UNIT.findall(source.text(_VERSION))) > 1:
        for number, model, serial in members:
            yield Unit(device=source.device, unit=int(number), model=model, serial=serial or None)
