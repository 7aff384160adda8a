"""Lists that users write, an entry a line."""

from pathlib import Path

from sharedtask.problems import SharedTaskError
from sharedtask.text import decode


def read_entries(path: Path) -> dict[int, str]:
    """The lines that are not blank, by their number."""
    try:
        lines = decode(path.read_bytes(), str(path)).split("\n")
    except OSError as error:
        raise SharedTaskError(f"cannot read {path}: {error.strerror}") from error
    if not (entries := {number: line.strip() for number, line in enumerate(lines, 1) if line.strip()}):
        raise SharedTaskError(f"{path} is empty: write one entry a line")
    return entries
