"""Finding and reading a corpus' original files among those that the user has."""

from collections.abc import Iterable, Mapping
from importlib.resources.abc import Traversable
from xml.etree import ElementTree

from sharedtask.problems import SHOWN, SharedTaskError
from sharedtask.text import decode


def select(files: Mapping[str, bytes], names: Iterable[str]) -> dict[str, bytes]:
    """The file whose path ends in each name. Of several copies the longest is taken, as the most complete."""
    by_tail: dict[str, bytes] = {}
    for path in sorted(files, key=lambda path: (len(files[path]), path)):
        parts = path.split("/")
        by_tail.update(("/".join(parts[start:]), files[path]) for start in range(len(parts)))
    selected = {name: by_tail.get(name, b"") for name in names}
    if missing := [name for name, raw in selected.items() if not raw]:
        more = f" and {len(missing) - SHOWN:,} more" if len(missing) > SHOWN else ""
        raise SharedTaskError(f"these files of the corpus are missing or empty: {', '.join(missing[:SHOWN])}{more}")
    return selected


def reencoded(files: Mapping[str, bytes], originals: Mapping[str, str]) -> dict[str, str]:
    """Prepare files that need only a new name and encoding. `originals` maps each new name to the old one."""
    selected = select(files, originals.values())
    return {name: decode(selected[original], original) for name, original in originals.items()}


def parse_xml(raw: bytes, name: str) -> ElementTree.Element:
    try:
        return ElementTree.fromstring(raw)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise SharedTaskError(f"{name} is not well-formed XML: {error}") from error


def document_list(table: Traversable) -> dict[str, str]:
    """A packaged table of `document<TAB>value` lines."""
    return dict(line.split("\t") for line in table.read_text("utf-8").splitlines())
