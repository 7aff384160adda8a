"""A review of SFU Review SP-NEG, from XML to the columns of NEGES."""

from itertools import count
from xml.etree.ElementTree import Element

SKIPPED_NUMBER = "libros_yes_4_14", 276, 4
"""The document, sentence and token number that the organisers' test files skip, and so every submission."""


def review_columns(document: str, review: Element) -> str:
    sentences = [sentence for sentence in map(_tokens_and_cues, review.iter("sentence")) if sentence[0]]
    lines = []
    for number, (tokens, cues) in enumerate(sentences, 1):
        token_numbers = (n for n in count(1) if (document, number, n) != SKIPPED_NUMBER)
        for position, token in enumerate(tokens):
            word = token.attrib["wd"]
            analysis = [token.get(name) or "-" for name in ("lem", "pos", "postype")]
            groups = [f"{word if position in cue else '-'}\t-\t-" for cue in cues] or ["***"]
            lines.append("\t".join([document, str(number), str(next(token_numbers)), word, *analysis, *groups, "\n"]))
        lines.append("\n")
    return "".join(lines)


def _tokens_and_cues(sentence: Element) -> tuple[list[Element], list[list[int]]]:
    """The tokens, and the positions of the cue of each negation, in order of opening."""
    tokens: list[Element] = []
    cues: list[list[int]] = []

    def visit(element: Element, cue: list[int] | None, in_cue: bool) -> None:
        if "wd" in element.attrib:
            if in_cue and cue is not None:
                # As in the organisers' conversion, a first token goes to the negation opened last, even a nested one.
                (cue or cues[-1]).append(len(tokens))
            tokens.append(element)
            return
        if element.tag == "neg_structure":
            cue, in_cue = None, False
            if element.get("value") == "neg":
                cues.append(cue := [])
        for child in element:
            visit(child, cue, in_cue or element.tag == "negexp")

    visit(sentence, None, False)
    return tokens, cues
