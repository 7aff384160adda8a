"""Models that fit in one JSON file."""

import json
from pathlib import Path
from typing import Any

from sharedtask.problems import SharedTaskError


def write_model(folder: Path, name: str, **parts: object) -> None:
    (folder / f"{name}.json").write_text(json.dumps(parts, ensure_ascii=False), "utf-8")


def read_model(folder: Path, name: str, *parts: str) -> list[Any]:
    path = folder / f"{name}.json"
    try:
        model = json.loads(path.read_bytes())
        return [model[part] for part in parts]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise SharedTaskError(f"{path} is missing or damaged: train the model again") from error
