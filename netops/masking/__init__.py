"""Hiding secrets in device output, commands and any other text."""

import hmac
import re
from collections.abc import Callable
from contextlib import suppress

from netops.errors import InputError
from netops.masking._search import find_secrets
from netops.masking._spans import FINGERPRINT_DIGITS, MASK, Span, without_wraps
from netops.platform_registry import canonical_platform

__all__ = ["FINGERPRINTED", "MASK", "fingerprinted", "mask", "mask_and_compare", "secrets_in", "without_fingerprints"]

FINGERPRINTED = re.compile(rf"{re.escape(MASK)}~[0-9a-f]{{1,{FINGERPRINT_DIGITS}}}")  # also one that was cut short


def mask(platform: str | None, text: str, command: str = "") -> str:
    """`text` with `***` for each secret. It is a device's command or output or, with no platform, any text.

    `command` is what printed the text. It reveals secrets that stand under a neutral label such as `name`.
    """
    return _replace(text, _find(platform, text, command), lambda _: MASK)


def secrets_in(text: str) -> set[str]:
    """What `mask` would hide in any text, so that it can be known again away from its label."""
    return {text[span.start : span.end].rstrip() for span in find_secrets(None, text, "")}


def fingerprinted(platform: str | None, text: str, key: bytes, command: str = "") -> str:
    """Like `mask`, but each mask ends in a keyed fingerprint, so that a changed secret shows in a diff."""
    return _replace(text, _find(platform, text, command), lambda secret: f"{MASK}~{_fingerprint(secret, key)}")


def without_fingerprints(text: str) -> str:
    return FINGERPRINTED.sub(MASK, text)


def mask_and_compare(
    platform: str | None, text: str, key: bytes, command: str = ""
) -> tuple[str, tuple[tuple[str, str], ...]]:
    """The masked text, and each masked line with a fingerprint of its secrets under `key`, which is never stored."""
    spans = _find(platform, text, command)
    marked = _replace(text, spans, lambda secret: f"{MASK}~{_fingerprint(secret, key)}") if spans else ""
    lines = (
        (without_fingerprints(line).strip(), "".join(FINGERPRINTED.findall(line)))
        for line in marked.splitlines()
        if MASK in line
    )
    return _replace(text, spans, lambda _: MASK), tuple(lines)


def _fingerprint(secret: str, key: bytes) -> str:
    return hmac.digest(key, without_wraps(secret).encode(errors="backslashreplace"), "sha256").hex()[
        :FINGERPRINT_DIGITS
    ]


def _find(platform: str | None, text: str, command: str) -> list[Span]:
    with suppress(InputError):  # an unknown platform still gets the rules that all devices share
        platform = platform and canonical_platform(platform)
    return list(find_secrets(platform, text, command))


def _replace(text: str, spans: list[Span], cover: Callable[[str], str]) -> str:
    pieces: list[str] = []
    done = 0
    for span in spans:
        replacement = cover(text[span.start : span.end].rstrip())
        if span.cell:
            width = span.end - span.start
            replacement = (replacement if len(replacement) < width else MASK).ljust(width)
        pieces += text[done : span.start], replacement
        done = span.end
    return "".join([*pieces, text[done:]])
