"""The folder that a run leaves."""

import json
from pathlib import Path
from typing import Any

from ..task import check_version

RECORD, LOG, SUBMISSION, FAILURE, WORK = "run.json", "run.log", "submission", "failure.log", "work"
FORMAT = 1


def read_record(folder: Path) -> dict[str, Any] | None:
    """The record of a finished run."""
    try:
        record: dict[str, Any] = json.loads((folder / RECORD).read_bytes())
        version = record["version"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
    check_version(version, FORMAT, folder / RECORD)
    return record if (folder / SUBMISSION).exists() else None
