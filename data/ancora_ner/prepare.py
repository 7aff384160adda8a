"""AnCora's outermost entities in IOB2. Its parts of speech are left out, since they give the entities away."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from .. import ancora

WANTED = ancora.WANTED


def prepare(files: Mapping[str, bytes]) -> dict[str, str]:
    return ancora.splits(files, entity_tags)


def entity_tags(element: Element) -> list[str]:
    if entity := element.get("ne"):
        return [f"{'I' if position else 'B'}-{entity}" for position in range(len(ancora.tokens(element)))]
    own = ["O"] if "wd" in element.attrib else []
    return own + [tag for child in element for tag in entity_tags(child)]
