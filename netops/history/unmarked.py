"""A reading's rows as the store keeps them."""

from dataclasses import replace
from typing import Any

from netops.masking import without_fingerprints
from netops.views.reading import Reading


def unmarked(reading: Reading[Any]) -> Reading[Any]:
    """A mask has a fingerprint only for some readers, which must not make it another row or line."""
    if not any("~" in each.text and without_fingerprints(each.text) != each.text for each in reading.evidence):
        return reading
    texts = (
        {
            name: without_fingerprints(text)
            for name in row.columns()
            if isinstance(text := getattr(row, name), str) and "~" in text
        }
        for row in reading.rows
    )
    return replace(
        reading, rows=[replace(row, **plain) if plain else row for row, plain in zip(reading.rows, texts, strict=True)]
    )
