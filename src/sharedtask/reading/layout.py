"""What the first rows of a file say of the rest: which are headings, and which columns hold what."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

DOCSTART = "-DOCSTART-"
REMARK = ("#", "```")
MOST_HEADINGS = 10
WORD_NAMES = ("word", "words", "token", "tokens", "form", "palabra")
TAG_NAMES = (
    "prediction",
    "predicted",
    "pred",
    "ner",
    "ner_tag",
    "ner_tags",
    "label",
    "labels",
    "tag",
    "tags",
    "etiqueta",
)
CONFIDENCE = re.compile(r"-?\d*[.,]\d+(e-?\d+)?")
Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """`columns` has `word` and `pos`, counted from the start, and `tag` and `gold`, counted from the end.

    In a `literal` file, `#` and `-DOCSTART-` are ordinary words.
    """

    headings: int
    width: int
    columns: Mapping[str, int]
    literal: bool = False

    @classmethod
    def of(
        cls, sample: Sequence[Row], is_tag: Callable[[str], bool], column: str = "", with_gold: bool = False
    ) -> "Layout":
        """`column` is the header or the number of the tags' column, and the gold tags stand before them."""

        def is_heading(row: Row) -> bool:
            is_header = len(row) > 1 and {cell.lower() for cell in row} <= {*WORD_NAMES, *TAG_NAMES, "gold", "pos"}
            return is_header or not (
                DOCSTART in row or is_tag(row[-1]) or (len(row) == width and any(map(is_tag, row)))
            )

        rows = [row for row in sample if DOCSTART not in row and row[0] != "-X-"]
        rows = [row for row in rows if not row[0].startswith(REMARK)] or [row for row in rows if is_tag(row[-1])]
        widths = Counter(len(row) for row in [row for row in rows if is_tag(row[-1])] or rows)
        width = (
            Counter(map(len, rows)).most_common(1)[0][0]
            if 2 * widths.total() < len(rows)
            else max(widths, key=widths.__getitem__, default=1)
        )
        top = [*takewhile(is_heading, sample[: MOST_HEADINGS + 1])]
        header = next(([cell.lower() for cell in row] for row in top[::-1] if len(row) == width), [])
        body = [row for row in rows if len(row) == width and row not in top]

        def holds(test: Callable[[str], object], index: int) -> bool:
            return mostly(test(row[index]) for row in body)

        # The last column, unless another is surely meant: an earlier one may be a copy of the gold.
        named = [header.index(name) for name in (column.lower(), *TAG_NAMES) if name in header]
        numbered = [int(column) - 1] if column.isdecimal() and 0 < int(column) <= width else []
        scored = [width - 2] if width > 2 and holds(CONFIDENCE.fullmatch, -1) else []
        is_asked = column.lower() in header
        candidates = [*numbered, *named[:is_asked], width - 1, *named, *scored, *[0] * (not holds(str.isdigit, -1))]
        tag = next((index for index in candidates if holds(is_tag, index)), None)
        if tag is None:
            top, body, columns = [], [row for row in rows if len(row) == width], {}
        else:
            columns = {"tag": tag - width, **({"gold": tag - width - 1} if with_gold else {})}

        others = [index for index in range(width) if index - width not in columns.values()][:: -1 if tag == 0 else 1]
        words = [header.index(name) for name in WORD_NAMES if name in header and top]
        words += [index for index in others if not all(not row[index] or row[index].isdigit() for row in body)]
        for word in (words + others)[:1]:
            columns["word"] = word
            # A second column of tags must not reach a system in the guise of parts of speech.
            if word + 1 in others and (tag is None or word < tag) and not holds(is_tag, word + 1):
                columns["pos"] = word + 1
        return cls(len(top), width, columns)


def mostly(truths: Iterable[object]) -> bool:
    votes = Counter(map(bool, truths))
    return votes[True] > votes[False]
