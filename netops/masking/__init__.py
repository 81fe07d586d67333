"""Hiding secrets in device output, commands and any other text."""

import hmac
from collections.abc import Callable
from contextlib import suppress

from netops.errors import InputError
from netops.masking._search import find_secrets
from netops.masking._spans import FINGERPRINT_DIGITS, MASK, without_wraps
from netops.platforms import canonical_platform

__all__ = ["MASK", "fingerprinted", "mask"]


def mask(platform: str | None, text: str, command: str = "") -> str:
    """`text` with `***` for each secret. It is a device's command or output or, with no platform, any text.

    `command` is what printed the text. It reveals secrets that stand under a neutral label such as `name`.
    """
    return _replace(platform, text, command, lambda _: MASK)


def fingerprinted(platform: str | None, text: str, key: bytes, command: str = "") -> str:
    """Like `mask`, but each mask ends in a keyed fingerprint, so that a changed secret shows in a diff."""

    def marked(secret: str) -> str:
        digest = hmac.digest(key, without_wraps(secret).encode(errors="backslashreplace"), "sha256")
        return f"{MASK}~{digest.hex()[:FINGERPRINT_DIGITS]}"

    return _replace(platform, text, command, marked)


def _replace(platform: str | None, text: str, command: str, cover: Callable[[str], str]) -> str:
    with suppress(InputError):  # an unknown platform still gets the rules that all devices share
        platform = platform and canonical_platform(platform)
    pieces: list[str] = []
    done = 0
    for span in find_secrets(platform, text, command):
        replacement = cover(text[span.start : span.end].rstrip())
        if span.cell:
            width = span.end - span.start
            replacement = (replacement if len(replacement) < width else MASK).ljust(width)
        pieces += text[done : span.start], replacement
        done = span.end
    return "".join([*pieces, text[done:]])
