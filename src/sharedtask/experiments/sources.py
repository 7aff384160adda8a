"""The files that a system depends on, so that a change to any of them is noticed.

Any string may be tried as a path here, hence `os.path`: `pathlib` raises on one that is too long.
"""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

FOLDER_DEPTH = 3


def imported_files(script: Path) -> list[Path]:
    """A script, the modules beside it that it imports at any remove, and the files that their string literals name."""
    found = [script]
    for file in found:
        for path in _mentions(file, script.parent) if file.suffix == ".py" else ():
            if os.path.isfile(path) and path.resolve() not in found:
                found.append(path.resolve())
    return found


def _mentions(file: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    names = sorted({name for name in constants if isinstance(name, str) and re.fullmatch(r"[^\0\n]{1,200}", name)})
    folders = [file.parent, Path()]
    for _ in range(FOLDER_DEPTH):  # A path may be spelt in parts: `here / "data" / "names.txt"`.
        folders += [
            folder / name
            for folder in folders
            for name in names
            if re.match(r"\w", name) and os.path.isdir(folder / name)
        ]
    yield from (folder / name for folder in dict.fromkeys(folders) for name in names if re.search(r"\.\w+$", name))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, package = getattr(node, "level", 0), getattr(node, "module", None) or ""
            for alias in node.names:
                folder = file.parents[min(level, len(file.parents)) - 1] if level else root
                for part in filter(None, f"{package}.{alias.name}".split(".")):
                    yield from (folder / f"{part}.py", folder / part / "__init__.py")
                    folder /= part


def code_files(cls: type) -> list[Path]:
    """All of a packaged system's package; for a lone file, what it imports; nothing for a class typed in a notebook."""
    files: list[Path] = []
    for name in dict.fromkeys(base.__module__ for base in cls.__mro__):
        module, top = sys.modules.get(name), name.partition(".")[0]
        if top in sys.stdlib_module_names or not (file := getattr(module, "__file__", None)):
            continue
        packages = [Path(file).parent, *map(Path, getattr(sys.modules.get(top), "__path__", ()))]
        files += _files_in(packages) if getattr(module, "__package__", None) else imported_files(Path(file).resolve())
    return [*dict.fromkeys(files)]


def named_files(values: Iterable[Any]) -> dict[str, list[Path]]:
    """The files that options name, whole or as words of a command, by the text that names them."""
    named = {}
    for value in (one for some in values for one in (some if isinstance(some, tuple | list) else [some])):
        if isinstance(value, str | Path):
            words = re.findall(r"""[^\s"'=]+|(?<=")[^"]+(?=")|(?<=')[^']+(?=')""", str(value))
            for text in {str(value), *words}:
                if os.path.isfile(text):
                    named[text] = imported_files(Path(text).absolute())
                elif text == str(value) and os.path.isdir(text) and (isinstance(value, Path) or os.sep in text):
                    named[text] = _files_in([Path(text).absolute()])
    return named


def _files_in(folders: Iterable[Path]) -> list[Path]:
    files = (file for folder in folders for file in sorted(folder.rglob("*")))
    return [file for file in files if file.is_file() and "__pycache__" not in file.parts]


def checksum(files: Iterable[Path]) -> str:
    """Of the contents of files and folders, wherever they are."""
    digests = []
    for file in (file for path in files for file in (_files_in([path]) if path.is_dir() else [path])):
        status = file.stat()
        digests.append(_file_checksum(file, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256("".join(digests).encode()).hexdigest()


@cache
def _file_checksum(file: Path, *_status: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
