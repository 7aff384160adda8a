"""Bytes to text."""

import unicodedata
from dataclasses import dataclass

from charset_normalizer import from_bytes

from .problems import refusal

ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
"""A file is in the first of these that can read it."""


@dataclass(frozen=True)
class Text:
    """A file as UTF-8, with composed accents and line feeds. `encoding` is the one that it came in."""

    name: str
    data: bytes
    encoding: str = "utf_8"

    @classmethod
    def of(cls, raw: bytes, name: str) -> "Text":
        # No threshold: to a detector of prose, columns of tags look like noise.
        matches = from_bytes(raw, cp_isolation=[*ENCODINGS], threshold=float("inf"), preemptive_behaviour=False)
        try:
            match = min(matches, key=lambda match: [*ENCODINGS].index(match.encoding))
            text = unicodedata.normalize("NFC", str(match))
        except ValueError:
            text = "\0"
        if "\0" in text:
            raise refusal("binary", "this is not a text file", name, fix="Save it as plain text in UTF-8.")
        data = raw if match.encoding == "utf_8" and text is str(match) else text.encode()
        if "\ufeff" in text:  # Files joined with cat have a mark at the start of each.
            data = data.replace("\ufeff".encode(), b"")
        data = data.removeprefix("\ufeff".encode())
        if b"\r" in data:
            data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        return cls(name, data, match.encoding)

    def lines(self) -> list[str]:
        return self.data.decode().removesuffix("\n").split("\n")


def decode(raw: bytes, name: str) -> str:
    """The text of a file, with composed accents and line feeds."""
    return Text.of(raw, name).data.decode()
