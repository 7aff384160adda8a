"""The organisers' train and dev files, and a test gold rebuilt from the corpus XML: they released none."""

import re
from collections.abc import Mapping
from importlib.resources import files as resources

from ..originals import document_list, parse_xml, reencoded, select
from .reviews import review_columns

DOMAINS = ["coches", "hoteles", "lavadoras", "libros", "moviles", "musica", "ordenadores", "peliculas"]
_DOMAIN = f"({'|'.join(DOMAINS)})"
WANTED = re.compile(rf"(^|/)((train|dev)_{_DOMAIN}_task2\.txt|test/{_DOMAIN}/\d+\.xml)$")


def prepare(files: Mapping[str, bytes]) -> dict[str, str]:
    released = [(split, f"{split}_{domain}_task2.txt") for split in ("train", "dev") for domain in DOMAINS]
    prepared = reencoded(files, {f"{split}/{name}": name for split, name in released})
    listed = document_list(resources(__package__) / "test_documents.tsv")
    paths = {document: path.removeprefix("data/") for document, path in listed.items()}
    reviews = select(files, paths.values())
    for domain in DOMAINS:
        prepared[f"test/test_{domain}_task2.txt"] = "".join(
            review_columns(document, parse_xml(reviews[path], path))
            for document, path in paths.items()
            if document.startswith(domain)
        )
    return prepared
