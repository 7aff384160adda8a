"""AnCora 2.0: its documents, their split, and their tokens."""

import re
from collections.abc import Callable, Mapping
from importlib.resources import files as resources
from xml.etree.ElementTree import Element

from .columns import DOCUMENT_START, sentence_columns
from .originals import document_list, parse_xml, select

WANTED = re.compile(r"(^|/)(3LB-CAST|CESS-CAST-(A|AA|P))/[^./][^/]*\.tbf\.xml$")
Tagger = Callable[[Element], list[str]]
"""Gives a tag for each token of a sentence."""


def tokens(element: Element) -> list[Element]:
    return [token for token in element.iter() if "wd" in token.attrib]


def splits(files: Mapping[str, bytes], tagger: Tagger) -> dict[str, str]:
    """Train, dev and test, divided as in Universal Dependencies."""
    listed = document_list(resources(__package__) / "ancora_split.tsv")
    split_of = {f"{document}.tbf.xml": split for document, split in listed.items()}
    documents: dict[str, list[str]] = {split: [] for split in ("train", "dev", "test")}
    for path, raw in select(files, sorted(split_of)).items():
        documents[split_of[path]].append(document_columns(parse_xml(raw, path), tagger))
    return {f"{split}.txt": "".join(texts) for split, texts in documents.items()}


def document_columns(document: Element, tagger: Tagger) -> str:
    return DOCUMENT_START + "".join(
        sentence_columns(words, tagger(sentence))
        for sentence in document.iter("sentence")
        if (words := [token.attrib["wd"] for token in tokens(sentence)])
    )
