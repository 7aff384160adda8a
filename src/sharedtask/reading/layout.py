"""What the first rows of a file say of the rest: which are headings, and which columns hold what."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

DOCSTART = "-DOCSTART-"
REMARK = ("#", "```")
MOST_HEADINGS = 10
WORD_NAME = re.compile(r"words?|tokens?|form|palabra")
TAG_NAME = re.compile(r"(ner_?)?(tags?|labels?)|ner|etiqueta")
GOLD_NAME = re.compile(r".*(gold|true|truth|reference|expected|actual).*")
PREDICTED_NAME = re.compile(r".*(pred|system|hyp|guess|output).*")
SENTENCE_NAME = re.compile(r"sent(ence)?[ _-]?(id|idx|no|num|number|#)?")
CONFIDENCE = re.compile(r"-?\d*[.,]\d+(e-?\d+)?")
Row = Sequence[str]
IsTag = Callable[[str], bool]


@dataclass(frozen=True)
class Wanted:
    """Which labels to read from a file that may hold several: the `gold` ones or the predictions.

    `column` is their number or name. Unless it is `required`, a file need not have it.
    """

    gold: bool = False
    column: str = ""
    required: bool = False

    def best_named(self, names: Sequence[str]) -> list[int]:
        """The places of the names that suit best, from the right; none if the one required is not there."""
        names = [name.lower() for name in names]
        if self.column and self.column.lower() in names:
            return [names.index(self.column.lower())]
        ours, theirs = (GOLD_NAME, PREDICTED_NAME) if self.gold else (PREDICTED_NAME, GOLD_NAME)
        merits = [bool(ours.fullmatch(name)) - bool(theirs.fullmatch(name)) for name in names]
        return [] if self.required else [index for index in range(len(names))[::-1] if merits[index] == max(merits)]


@dataclass(frozen=True)
class Layout:
    """`columns` has `word`, `pos` and `sentence`, counted from the start, and `tag` and `gold`, from the end.

    In a `literal` file, `#` and `-DOCSTART-` are ordinary words.
    """

    headings: int
    width: int
    columns: Mapping[str, int]
    literal: bool = False

    @classmethod
    def of(
        cls, sample: Sequence[Row], is_tag: IsTag, wanted: Wanted, *, pos: bool = False, with_gold: bool = False
    ) -> "Layout":
        rows = [row for row in sample if DOCSTART not in row and row[0] != "-X-"]
        rows = [row for row in rows if not row[0].startswith(REMARK)] or [row for row in rows if is_tag(row[-1])]
        width = _usual_width(rows, is_tag)
        top = [*takewhile(lambda row: _is_heading(row, width, is_tag), sample[: MOST_HEADINGS + 1])]
        header = next(([cell.lower() for cell in row] for row in top[::-1] if len(row) == width), [""] * width)
        cells = [[row[index] for row in rows if len(row) == width and row not in top] for index in range(width)]

        tagged = [index for index in range(width) if mostly(map(is_tag, cells[index]))]
        tag = next((index for index in _tag_columns(cells, header, wanted) if index in tagged), None)
        tags = {} if tag is None else {"tag": tag}
        if tag is None:
            top, header = [], [""] * width
            cells = [[row[index] for row in rows if len(row) == width] for index in range(width)]
        elif with_gold and (rest := [index for index in tagged if index != tag and (any(header) or index == tag - 1)]):
            tags["gold"] = rest[Wanted(gold=True).best_named([header[index] for index in rest])[0]]

        numbering = next((index for index in range(width) if SENTENCE_NAME.fullmatch(header[index])), None)
        columns = {} if numbering is None else {"sentence": numbering}
        others = [index for index in range(width) if index not in (*tags.values(), *columns.values())]
        if others:
            columns["word"] = word = _word_column(cells, header, others[::-1] if tag == 0 else others)
            if pos and word + 1 in others and word + 1 not in tagged:
                columns["pos"] = word + 1
        return cls(len(top), width, columns | {name: index - width for name, index in tags.items()})


def _usual_width(rows: Sequence[Row], is_tag: IsTag) -> int:
    tagged = [row for row in rows if is_tag(row[-1])]
    widths = Counter(map(len, tagged if 2 * len(tagged) >= len(rows) else rows))
    return max(widths, key=widths.__getitem__, default=1)


def _is_heading(row: Row, width: int, is_tag: IsTag) -> bool:
    names = [cell.lower() for cell in row]
    if any(map(WORD_NAME.fullmatch, names)) and any(
        TAG_NAME.fullmatch(n) or PREDICTED_NAME.fullmatch(n) for n in names
    ):
        return True
    return not (DOCSTART in row or is_tag(row[-1]) or (len(row) == width and any(map(is_tag, row))))


def _tag_columns(cells: Sequence[Row], header: Row, wanted: Wanted) -> Iterator[int]:
    """Where the tags may be, likeliest first. Any other column of tags could be a copy of the gold."""
    last = len(cells) - 1
    if wanted.column.isdecimal():
        yield from (index for index in range(len(cells)) if index + 1 == int(wanted.column))
        return
    suited = wanted.best_named(header)
    if len(suited) < len(cells):  # The header has told some columns from the others.
        yield from suited
        if not wanted.required and (wanted.gold or not any(map(PREDICTED_NAME.fullmatch, header))):
            yield last  # Gold may be scored against itself, and predictions may serve as gold.
        return
    yield last
    yield from (index for index in suited if TAG_NAME.fullmatch(header[index]))
    if last > 1 and mostly(map(CONFIDENCE.fullmatch, cells[last])):
        yield last - 1
    if not mostly(map(str.isdigit, cells[last])):
        yield 0


def _word_column(cells: Sequence[Row], header: Row, candidates: Sequence[int]) -> int:
    """The one so named, or else the first that is not a count or the name of a document."""

    def is_index(column: Row) -> bool:
        repeats = [before == after for before, after in pairwise(column)]
        return all(not cell or cell.isdigit() for cell in column) or (
            len(repeats) > 3 and sum(repeats) > 0.8 * len(repeats)
        )

    named = (index for index in candidates if WORD_NAME.fullmatch(header[index]))
    return [*named, *(index for index in candidates if not is_index(cells[index])), *candidates][0]


def mostly(truths: Iterable[object]) -> bool:
    votes = Counter(map(bool, truths))
    return votes[True] > votes[False]
