"""One letter for each of AnCora's tokens. A finite verb's letter is its class, read off the constituent tree."""

from collections.abc import Mapping
from itertools import pairwise
from xml.etree.ElementTree import Element

from .. import ancora
from ..impersonal import is_lexical_impersonal

WANTED = ancora.WANTED
RENAMED = {"v": "i", "i": "j", "w": "k"}
"""AnCora's letters for non-finite verbs, interjections and dates, which the task uses for other things."""
WITHIN_GROUP = ("grup.verb", "infinitiu", "gerundi", "sp")


def prepare(files: Mapping[str, bytes]) -> dict[str, str]:
    return ancora.splits(files, ellipsis_tags)


def ellipsis_tags(sentence: Element) -> list[str]:
    tree = _Tree(sentence)
    return [tree.verb_class(token) if _is_finite(token) else RENAMED.get(token.tag, token.tag) for token in tree.tokens]


def _is_finite(token: Element) -> bool:
    if token.tag != "v":
        return False
    if pos := token.get("pos"):
        return pos[2:3] in ("i", "s", "m")
    return token.get("mood") in ("indicative", "subjunctive", "imperative")


def _subjects(children: list[Element]) -> list[Element]:
    return [child for child in children if child.get("func") == "suj"]


def _is_explicit(subject: Element) -> bool:
    return not subject.tag.startswith("morfema") and bool(ancora.tokens(subject))


class _Tree:
    def __init__(self, sentence: Element) -> None:
        self.tokens = ancora.tokens(sentence)
        self.parent = {child: parent for parent in sentence.iter() for child in parent}

    def verb_class(self, verb: Element) -> str:
        """The first rule that fits wins: the corpus' own marks, then the lexicon, then coordination."""
        group = verb
        while self.parent[group].tag in WITHIN_GROUP:
            group = self.parent[group]
        clause = self.parent[group]
        if group.tag != "grup.verb" or clause.tag not in ("S", "sentence"):
            return "y" if verb.get("lem") == "hacer" else "?"
        children = [*clause, *group]
        subjects = _subjects(children)
        if any(map(_is_explicit, subjects)):
            finite = (token for part in clause.findall("grup.verb") for token in part.iter() if _is_finite(token))
            return "v" if verb is next(finite) else "w"
        if any(child.tag.startswith("morfema") and child.get("func") == "impers" for child in children):
            return "y"
        if any(not ancora.tokens(subject) for subject in subjects):
            return "w"
        mood, person = verb.get("pos", "")[2:3], verb.get("pos", "")[4:5] or verb.get("person")
        if person == "3" and self._is_impersonal(verb, group, children):
            return "y"
        if person in ("1", "2") or mood == "m":
            return "w"
        return self._conjunct_class(clause)

    def _is_impersonal(self, verb: Element, group: Element, children: list[Element]) -> bool:
        verbs = list(group.iter("v"))
        lemmas = [token.get("lem", "") for token in ancora.tokens(group)]
        following = self.tokens[self.tokens.index(verbs[-1]) + 1 :]
        objects = [token for child in children if child.get("func") == "cd" for token in ancora.tokens(child)]
        return ("haber", "que") in pairwise(lemmas) or is_lexical_impersonal(
            verbs[-1].get("lem", ""),
            singular=(verb.get("pos", "")[5:6] or verb.get("num")) == "s",
            objects=[token.get("lem", "") for token in objects],
            with_se=any(child.tag.startswith("morfema") for child in children),
            before_que=bool(following) and following[0].get("lem") == "que",
        )

    def _conjunct_class(self, clause: Element) -> str:
        coordination = self.parent.get(clause)
        if coordination is None or coordination.get("coord") != "yes":
            return "?"
        if not any(map(_is_explicit, _subjects(list(coordination)))):
            return "?"
        conjuncts = (child for child in coordination if child.tag == clause.tag and "func" not in child.attrib)
        return "v" if clause is next(conjuncts, clause) else "w"
