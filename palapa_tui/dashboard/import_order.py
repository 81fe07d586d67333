"""Making it safe for several threads to import at once, as they do behind the first paint.

Python runs `a.b` without waiting for another thread to finish `a`. If `a` imports `a.b`, the two wait for each other,
and one is handed a half-made module: an ImportError that comes now and then.
"""

import builtins
import sys
from types import ModuleType
from typing import Any

_plain_import = builtins.__import__


def import_packages_first() -> None:
    builtins.__import__ = _ordered


def _ordered(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    if not level and "." in name and name not in sys.modules:
        _ordered(name.rpartition(".")[0])
    return _plain_import(name, globals, locals, fromlist, level)
