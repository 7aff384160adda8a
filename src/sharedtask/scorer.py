"""What a scorer is. A new one gives `count` and `figures`; the rest has defaults for a tag on each token."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .columns import Coded, Ints
from .corpus import Corpus
from .counts import Counts, Figures, Totals
from .options import spelt
from .problems import Problem, Problems, SharedTaskError, counted, quoted, suggestion
from .reading.alignment import line_up
from .reading.cells import Sheet
from .reading.layout import Layout, Wanted
from .reading.tagged import read_tagged, write_tagged
from .system import Sentence
from .text import Text

if TYPE_CHECKING:
    from .analysis import Findings, Segments
    from .leaderboards import Leaderboard
    from .reports.tables import Table
    from .scoring import Score

UNSIGNED = {"signed": False}
"""Field metadata for an option that changes how files are read, and no score."""


@dataclass(frozen=True, kw_only=True)
class Scorer(ABC):
    """Counts in each sentence, and works out figures from summed counts. Its fields are its options."""

    version: ClassVar[int] = 1
    """Raised whenever a score could change."""
    ranking: ClassVar[tuple[str, ...]] = ("f1",)
    """Submissions are ranked by the first of these figures that they have."""
    headline: ClassVar[tuple[str, ...]] = ()
    """Other figures for the leaderboard."""
    lower_is_better: ClassVar[tuple[str, ...]] = ()

    metric: str | None = None
    """The figure to rank by, if not the usual one."""
    labels: tuple[str, ...] = field(default=(), metadata=UNSIGNED)
    """The labels that the task declares."""
    column: str = field(default="", metadata=UNSIGNED)
    """Where a submission's tags are: a column's number or header, a CoNLL-U field or MISC key, or a JSON key."""
    gold_column: str = field(default="", metadata=UNSIGNED)
    pos: bool = field(default=False, metadata=UNSIGNED)
    """The column after the word is its part of speech, which systems and participants may see."""

    @abstractmethod
    def count(self, gold: Corpus, submission: Corpus) -> Counts:
        """Counts that add up over sentences."""

    @abstractmethod
    def figures(self, totals: Totals) -> Figures:
        """Yield each figure's name and value, elementwise over the totals.

        Yield the ranking figure early: resampling stops there. A figure of integers is a count, which adds up over
        groups, where the others are averaged. A name like `LOC/f1` is a figure for one label.
        """

    @property
    def ranked_by(self) -> str:
        return self.metric or self.ranking[0]

    # Reading and writing

    def is_tag(self, cell: str) -> bool:
        """Whether a cell looks like a tag, which tells tokens from headings and comments."""
        return not self.labels or cell.lower() in map(str.lower, self.labels)

    def wanted(self, gold: bool) -> Wanted:
        """Gold follows `column` only if that is a name, since a number could point at other tags there."""
        if gold and not self.gold_column:
            return Wanted(gold, "" if self.column.isdecimal() else self.column)
        column = self.gold_column if gold else self.column
        return Wanted(gold, column, required=bool(column))

    def read(self, text: Text, problems: Problems, wanted: Wanted) -> Corpus:
        """Parse a file. If it has no labels, add the problem `unlabelled` and return it without."""
        sheet = Sheet.of(text, problems)
        return read_tagged(sheet, Layout.of(sheet.sample, self.is_tag, wanted, pos=self.pos), self.is_tag, problems)

    def from_lists(self, tags: Sequence[Sequence[Any]], name: str) -> Corpus:
        """Labels that are already in memory."""
        return Corpus.of(tags, file=name)

    def check(self, corpus: Corpus, test: Corpus | None, problems: Problems) -> Corpus:
        """Check and tidy the labels of a submission for the unlabelled `test`, or else of gold."""
        return respell(corpus, self.declared, problems) if self.labels else corpus

    def line_up(self, submission: Corpus, test: Corpus, problems: Problems) -> Corpus:
        """Check that a submission is about the sentences of `test`."""
        return line_up(submission, test, problems)

    def reconcile(self, gold: Corpus, submission: Corpus, problems: Problems) -> Corpus:
        """Tidy a valid submission in the light of gold. Unlike validation, this may speak of gold."""
        return submission

    def split_off_gold(self, text: Text, problems: Problems) -> Corpus | None:
        """Parse a file that holds its own gold, as the label column `gold`; None if this scorer has no such files."""
        return None

    def sentences(self, corpus: Corpus) -> list[Sentence]:
        """The corpus as systems see it."""
        tags = [()] * len(corpus) if corpus.labels is None else self.tag_lists(corpus)
        documents = [""] * len(corpus) if corpus.documents is None else map(str, corpus.documents.codes.tolist())
        rows = zip(corpus.column("word"), tags, corpus.column("pos"), documents)
        return [Sentence(words, tags, pos=pos, document=document) for words, tags, pos, document in rows]

    def tag_lists(self, corpus: Corpus) -> Sequence[Sequence[str]]:
        return corpus.tag_lists()

    def write(self, corpus: Corpus, labels: Sequence[Sequence[Any]] | None) -> str:
        """A file with the corpus' tokens and these labels, which are a system's predictions or `labels_of` it."""
        return write_tagged(corpus, labels)

    def tags_wanted(self, corpus: Corpus) -> Ints:
        """How many tags a system gives each sentence."""
        return corpus.tokens.lengths

    def blank(self, corpus: Corpus) -> Sequence[Sequence[Any]]:
        """Labels that are valid and know nothing, for a sample submission."""
        return [["O" if self.is_tag("O") else self.labels[0]] * length for length in self.tags_wanted(corpus).tolist()]

    def check_predictions(self, corpus: Corpus, predictions: Sequence[Sequence[Any]]) -> None:
        """Catch a system's mistakes while they can still be put in its terms."""
        for number, (labels, length) in enumerate(zip(predictions, self.tags_wanted(corpus).tolist()), 1):
            if wrong := [label for label in labels if not isinstance(label, str)]:
                raise SharedTaskError(
                    f"the system gave {quoted(repr(wrong[0]))} for a tag of sentence {number}: tags are strings"
                )
            if len(labels) != length:
                raise SharedTaskError(
                    f"the system gave {counted(len(labels), 'tag')} for sentence {number}, which takes {length}"
                )

    def labels_of(self, corpus: Corpus) -> Sequence[Sequence[Any]]:
        return self.tag_lists(corpus)

    def digest(self, gold: Corpus) -> str:
        """A hash of all that a score depends on in the gold."""
        return gold.digest()

    def label_set(self, corpus: Corpus) -> list[str]:
        """The labels for a task with this gold to declare."""
        return sorted(corpus.tags.used())

    # Reporting

    def remarks(self, gold: Corpus, submission: Corpus, counts: Counts) -> Iterator[Problem]:
        """What the user should know about a score."""
        return iter(())

    def corrected(self) -> "Scorer | None":
        """The scorer without the official script's faults, if this one keeps them."""
        return None

    def details(self, score: "Score") -> "list[Table]":
        """Tables that follow a score's headline."""
        return []

    def official(self, result: "Score | Leaderboard") -> "list[Table] | str | None":
        """The result as the shared task itself laid it out."""
        return None

    def segments(self, corpus: Corpus) -> "list[Segments]":
        """Each sentence as pieces of text, with a label on those that are marked."""
        pieces = []
        for words, tags in zip(corpus.column("word"), corpus.tag_lists()):
            texts = words if len(words) == len(tags) else [" ".join(words)] * len(tags)
            pieces.append([(text, "" if tag == "O" else tag) for text, tag in zip(texts, tags)])
        return pieces

    def analyse(self, gold: Corpus, submission: Corpus, train: Corpus | None) -> "Findings":
        """Tables about the errors, and the sentences that have each kind."""
        from .analysis import tag_findings

        return tag_findings(gold, submission)

    def declared(self, label: str) -> str:
        """The declared label that this one stands for, in whatever letter case."""
        alike = [label] if label in self.labels else [one for one in self.labels if one.lower() == label.lower()]
        if len(alike) != 1:
            raise BadTag(f"{quoted(label)} is not a label of this task", suggestion(label, self.labels))
        return alike[0]

    def signature(self) -> dict[str, str]:
        """The options that bear on a score."""
        signed = [option.name for option in fields(self) if option.metadata.get("signed", True)]
        return {name: spelt(getattr(self, name)) for name in signed if getattr(self, name) is not None}


class BadTag(Exception):
    """A tag is wrong. The arguments are the message and the fix."""


def respell(corpus: Corpus, spelling: Callable[[str], str], problems: Problems) -> Corpus:
    """Give each tag its proper spelling, reporting those for which `spelling` raises `BadTag`."""
    tags: Coded = corpus.tags
    proper, faults = {}, {}
    for tag in tags.names:
        try:
            proper[tag] = spelling(tag)
        except BadTag as fault:
            proper[tag], faults[tag] = tag, fault.args
    bad = tags.where(faults)
    if len(bad):
        firsts = np.sort(bad[np.unique(tags.codes[bad], return_index=True)[1]])
        found = ((faults[tags.at(index)], corpus.place_of_label(index)) for index in firsts)
        problems.add_first((Problem("tag", "error", message, *place, fix) for (message, fix), place in found), len(bad))
    changed = {tag for tag in proper if proper[tag] != tag}
    respelt = tags.where(changed)
    if len(respelt):
        tag = tags.at(respelt[0])
        message = f"respelt {counted(len(respelt), 'tag')}, such as {quoted(tag)} as {quoted(proper[tag])}"
        problems.add(Problem("spelling", "note", message, *corpus.place_of_label(respelt[0])))
    return corpus.with_tags(tags.rename(proper.__getitem__)) if changed else corpus
