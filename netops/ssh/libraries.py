"""Importing Paramiko without Invoke, which is half of its import time and serves only `Match exec` in ~/.ssh/config."""

import sys
from functools import cache
from importlib import import_module
from threading import Lock
from typing import Any

_IMPORTING = Lock()


class _Invoke:
    """Stands in for the module, and imports it at its first use."""

    __spec__ = __path__ = None

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module("invoke"), name)


@cache
def load_paramiko() -> None:
    with _IMPORTING:
        if "paramiko" in sys.modules or "invoke" in sys.modules:
            return
        sys.modules["invoke"] = _Invoke()  # type: ignore[assignment]
        try:
            import_module("paramiko")
        finally:
            del sys.modules["invoke"]
