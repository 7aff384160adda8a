"""The two layouts of an ellipsis file: columns of words and tags, and a line of tags for each sentence."""

from collections import Counter
from dataclasses import replace
from itertools import chain, takewhile
from typing import Any

import numpy as np

from sharedtask.columns import Coded, Ragged, offsets_of, ranges
from sharedtask.corpus import Corpus
from sharedtask.problems import Problem, Problems, quoted, refusal
from sharedtask.reading.cells import Rows, Sheet
from sharedtask.reading.layout import MOST_HEADINGS, REMARK, Layout
from sharedtask.reading.tagged import coded_tags, gather, may_be_remark, read_tagged, skip_remarks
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


def read(text: Text, problems: Problems, column: str) -> Corpus:
    sheet = Sheet.of(text, problems)
    top = [*takewhile(lambda row: 2 * sum(map(is_tag, row)) <= len(row), sheet.sample[:MOST_HEADINGS])]
    cells = Counter(chain.from_iterable(row for row in sheet.sample[len(top) :] if not row[0].startswith(REMARK)))
    has_words = any(len(row) == 2 and is_tag(row[1]) and not row[0].startswith(REMARK) for row in top)
    if has_words or sum(number for cell, number in cells.items() if is_tag(cell)) <= 0.9 * cells.total():
        layout = Layout.of(sheet.sample, is_tag, column)
        # Parts of speech would give away which verbs are finite.
        columns = {name: index for name, index in layout.columns.items() if name != "pos"}
        return read_tagged(sheet, replace(layout, columns=columns), is_tag, problems, TAGS_ARE)
    return _read_lines(sheet, len(top), problems)


def _read_lines(sheet: Sheet, headings: int, problems: Problems) -> Corpus:
    """Every line is a sentence, an empty one too. Which of the last empty lines count is for `fit_lines` to say."""
    name, data = sheet.text.name, sheet.text.data

    def extract(rows: Rows) -> dict[str, Any]:
        whole = rows.width.sum() == len(rows.starts)
        tags = coded_tags(rows.cells(slice(None) if whole else ranges(rows.first, rows.width)), name)
        return {"tag": tags, "comment": may_be_remark(rows.column(0))}

    table = gather(sheet, extract)
    line, width, comment = table["line"], table["width"], table["comment"]
    skipped = skip_remarks(name, line, headings, comment, problems)
    # Line numbers, from 1. Empty lines among the headings are not sentences.
    lengths = np.zeros(line[-1] + data.count(b"\n", len(data.rstrip(b"\n\t "))) + 1, np.int32)[
        : None if data[-1:] != b"\n" else -1
    ]
    lengths[line] = width
    is_sentence = np.arange(len(lengths)) >= (line[headings] if headings else 1)
    is_sentence[line[skipped]] = False
    numbers = np.flatnonzero(is_sentence)
    tags = Ragged(offsets_of(width), {"tag": table["tag"]})
    tags = tags.without(ranges(tags.offsets[:-1][skipped], width[skipped]))
    offsets = offsets_of(lengths[numbers])
    heads = {"file": Coded([name], np.zeros(len(numbers), np.uint8)), "line": numbers}
    return Corpus(Ragged(offsets, {}, heads), Ragged(offsets, tags.items), "lines")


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


def count_sentences(submission: Corpus, test: Corpus, problems: Problems) -> None:
    """Lines may have any length, so their number is all that can be checked."""
    if len(submission) != len(test):
        message = f"there are {len(submission):,} sentences, and the test set has {len(test):,}"
        place = submission.place(min(len(submission) - 1, len(test)))
        fix = "Write one line for each sentence; an empty line counts as a sentence with no tags."
        problems.add(Problem("too-short" if len(submission) < len(test) else "too-long", "error", message, *place, fix))
