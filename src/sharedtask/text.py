"""Bytes to text."""

import unicodedata
from dataclasses import dataclass

from charset_normalizer import from_bytes

from .problems import refusal

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(raw: bytes, name: str) -> str:
    """The text of a file, with composed accents and line feeds."""
    matches = from_bytes(raw, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    if not matches:
        raise refusal("binary", "this is not a text file", name, fix="Save it as plain text in UTF-8.")
    text = str(min(matches, key=lambda match: ENCODINGS.index(match.encoding)))
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
