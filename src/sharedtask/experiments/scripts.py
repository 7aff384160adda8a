"""Importing a user's file, with the modules beside it."""

import sys
from contextlib import suppress
from importlib import invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from typing import Any

from ..problems import SharedTaskError, UsageError, quoted, unknown
from .sources import imported_files

MODULE = "_users_system"
_loaded: dict[Path, bytes] = {}
"""The files of the one script that is loaded. Two at once could each have a `features.py`."""


def class_in(file: Path, name: str) -> Any:
    if not file.is_file():
        raise UsageError(f"there is no file {quoted(str(file))}")
    code = {path: path.read_bytes() for path in imported_files(file.resolve()) if path.suffix == ".py"}
    if [*code.items()] != [*_loaded.items()]:
        _load(code)
    found = vars(sys.modules[MODULE])
    if name not in found:
        raise unknown(f"class in {file.name} named", name, [key for key in found if hasattr(found[key], "fit")])
    return found[name]


def _load(code: dict[Path, bytes]) -> None:
    files = {str(path) for path in (*_loaded, *code)}
    for key, module in [*sys.modules.items()]:
        if key != "__main__" and getattr(module, "__dict__", {}).get("__file__") in files:
            del sys.modules[key]
    for path in code:  # Bytecode is judged fresh by the second and the size, and so could outlive a quick edit.
        with suppress(OSError):
            Path(cache_from_source(str(path))).unlink()
    _loaded.clear()
    script = next(iter(code))
    sys.path.insert(0, str(script.parent))
    invalidate_caches()
    module = sys.modules[MODULE] = ModuleType(MODULE)
    module.__file__ = str(script)
    try:
        exec(compile(code[script], script, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise SharedTaskError(f"{script} cannot be imported: {type(error).__name__}: {error}") from error
    _loaded.update(code)
