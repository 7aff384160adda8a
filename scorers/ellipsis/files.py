"""The two layouts of an ellipsis file: columns of words and tags, and a line of tags for each sentence."""

from dataclasses import replace

import numpy as np

from sharedtask.columns import Ragged
from sharedtask.corpus import Corpus
from sharedtask.problems import Problems, quoted, refusal
from sharedtask.reading.cells import Sheet
from sharedtask.reading.layout import Layout, Wanted
from sharedtask.reading.lines import is_all_tags, read_lines
from sharedtask.reading.tagged import read_tagged
from sharedtask.scorer import BadTag
from sharedtask.text import Text

SPELLING = {tag: tag for tag in "vwy?0acdfnprszijk"} | {"o": "O", "_": "O"}
TAGS_ARE = "Finite verbs are v, w or y; other tokens are O or one of a c d f i j k n p r s z."


def is_tag(cell: str) -> bool:
    return cell.strip().lower() in SPELLING


def spelling(tag: str) -> str:
    if not is_tag(tag):
        raise BadTag(f"{quoted(tag)} is not a tag", TAGS_ARE)
    return tag if tag == "_" else SPELLING[tag.strip().lower()]


def read(text: Text, problems: Problems, wanted: Wanted) -> Corpus:
    """Parts of speech are never read, since they would give away which verbs are finite."""
    sheet = Sheet.of(text, problems)
    if is_all_tags(sheet, is_tag) and not wanted.required:
        return read_lines(sheet, is_tag, problems)
    return read_tagged(sheet, Layout.of(sheet.sample, is_tag, wanted), is_tag, problems, TAGS_ARE)


def fit_lines(corpus: Corpus, test: Corpus | None) -> Corpus:
    """Decide whether a file of one tag a line is a column, and drop surplus empty lines at the end of any other."""
    lengths = corpus.tokens.lengths
    filled = np.flatnonzero(lengths)
    if not len(filled):
        raise refusal("empty", "there are no tags", corpus.files.at(0))
    needed = int(filled[-1]) + 1
    if lengths.max() == 1:
        opens = np.flatnonzero(np.diff(filled, prepend=-2) > 1)
        offsets = np.append(opens, len(filled))
        heads = {name: column[filled[opens]] for name, column in corpus.tokens.heads.items()}
        tokens = Ragged(offsets, {"line": corpus.tokens.heads["line"][filled]}, heads)
        column = Corpus(tokens, Ragged(offsets, corpus.labelled.items))
        if test is None:
            is_column = len(column) > 1
        else:
            is_column = np.array_equal(offsets, test.tokens.offsets) or (needed > len(test) and len(column) > 1)
        if is_column:
            return column
    size = max(needed, 0 if test is None else len(test))
    if size >= len(corpus):
        return corpus
    heads = {name: column[:size] for name, column in corpus.tokens.heads.items()}
    offsets = corpus.tokens.offsets[: size + 1]
    return Corpus(Ragged(offsets, {}, heads), replace(corpus.labelled, offsets=offsets), "lines")
