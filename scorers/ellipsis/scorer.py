"""The `ellipsis` scorer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from sharedtask.columns import Ints
from sharedtask.corpus import Corpus
from sharedtask.counts import Counts, Figures, Numbers, Tally, Totals, f_score, percent, ratio
from sharedtask.problems import Problems
from sharedtask.reading.layout import Wanted
from sharedtask.reading.tagged import write_tagged
from sharedtask.scorer import Scorer, respell
from sharedtask.text import Text

from . import files
from .lengths import check_lines
from .verbs import (
    IMPERSONAL,
    OMITTED,
    UNDECIDED,
    UNPAIRED,
    Letters,
    Verbs,
    by_sentence,
    pair_by_edits,
    pair_by_position,
    pair_by_token,
)

if TYPE_CHECKING:
    from sharedtask.analysis import Findings, Segments
    from sharedtask.leaderboards import Leaderboard
    from sharedtask.reports.tables import Table
    from sharedtask.scoring import Score

CLASSES = {"v": "explicit", "w": "omitted", "y": "impersonal"}
NONE = "-"
"""In the name of a count, such as `w>-`: the verb is undetected; or, in `->w`, spurious."""


@dataclass(frozen=True, eq=False)
class Outcome:
    gold: Verbs
    system: Verbs
    classes: str
    wanted: Letters  # [gold verbs]
    answer: Letters  # [gold verbs], NONE if undetected
    given: Letters  # [system verbs]
    partner: Ints  # [gold verbs]
    spurious: Ints  # system verbs


@dataclass(frozen=True, kw_only=True)
class EllipsisScorer(Scorer):
    """F1 of explicit, omitted and impersonal subjects, with undetected and spurious verbs."""

    ranking = ("f1_omitted", "f1_binary")
    headline = ("f1_explicit", "f1_impersonal", "accuracy", "undetected")
    lower_is_better = ("ter", "undetected", "spurious")

    target: Literal["ternary", "binary"] = "ternary"
    """In a binary file, `w` is any verb with no explicit subject. A file with a `0` is zero-mark whatever this says."""
    align: Literal["position", "edit"] | None = None
    """How the verbs of lines are paired; by position unless set. Setting it also makes Python lists count as lines."""

    def is_free(self, *corpora: Corpus) -> bool:
        return any(corpus.layout == "lines" or (corpus.layout == "lists" and self.align) for corpus in corpora)

    def outcome(self, gold: Corpus, submission: Corpus) -> Outcome:
        ours, theirs = Verbs.of(gold), Verbs.of(submission)
        pair = pair_by_edits if self.align == "edit" else pair_by_position
        partner = (pair if self.is_free(gold, submission) else pair_by_token)(ours, theirs)
        ternary = self.target == "ternary" and not ours.has_marks and not theirs.has_marks
        wanted, given = (side.kind if ternary else _reduced(side.kind) for side in (ours, theirs))
        answer = np.append(given, np.uint8(UNDECIDED))[partner]
        answer[answer == UNDECIDED] = ord(NONE)
        left_over = np.ones(len(theirs) + 1, bool)
        left_over[partner] = False
        spurious = np.flatnonzero(left_over[:-1] & (given != UNDECIDED))
        return Outcome(ours, theirs, "vwy" if ternary else "vw", wanted, answer, given, partner, spurious)

    def count(self, gold: Corpus, submission: Corpus) -> Counts:
        o = self.outcome(gold, submission)
        counts: dict[str, Numbers | Tally] = {}
        for row in o.classes:
            in_row = o.wanted == ord(row)
            for column in o.classes + NONE:
                counts[f"{row}>{column}"] = Tally(o.gold.sentence[in_row & (o.answer == ord(column))])
            counts[f"{NONE}>{row}"] = Tally(o.system.sentence[o.spurious[o.given[o.spurious] == ord(row)]])
        letters = [side.written.items["letter"] for side in (o.gold, o.system)]
        if o.gold.has_marks == o.system.has_marks and not any(np.any(one == tag) for one in letters for tag in b"O_"):
            edits = self._edits(o)
            counts |= {"edit_rate": edits / np.maximum(o.gold.written.lengths, 1), "exact": edits == 0}
            counts["sentences"] = np.ones(len(gold), bool)
        return counts

    def _edits(self, o: Outcome) -> Ints:
        """The edit distance in each sentence. An undecided verb agrees with whatever its partner says."""
        from rapidfuzz.distance.Levenshtein import distance  # What `Levenshtein` wraps, at half the cost a call.

        ours, theirs = (side.written.items["letter"].copy() for side in (o.gold, o.system))
        undecided = np.flatnonzero((o.wanted == UNDECIDED) & (o.partner != UNPAIRED))
        ours[o.gold.as_written(undecided)] = theirs[o.system.as_written(o.partner[undecided])]
        if o.classes == "vw":
            ours, theirs = _reduced(ours), _reduced(theirs)
        pairs = by_sentence(ours, o.gold.written), by_sentence(theirs, o.system.written)
        return np.fromiter(map(distance, *pairs), np.int64, len(o.gold.written))

    def figures(self, totals: Totals) -> Figures:
        classes = "vwy" if "y>y" in totals else "vw"

        def verbs(rows: str, columns: str) -> Numbers:
            return sum((totals[f"{row}>{column}"] for row in rows for column in columns), np.array(0))

        def prf(positive: str) -> tuple[Numbers, Numbers, Numbers]:
            right = verbs(positive, positive)
            precision, recall = (
                percent(right, verbs(classes, positive)),
                percent(right, verbs(positive, classes + NONE)),
            )
            return f_score(precision, recall), precision, recall

        def named(name: str, positive: str) -> Figures:
            yield from zip((f"f1_{name}", f"precision_{name}", f"recall_{name}"), prf(positive))

        if classes == "vwy":
            for kind in "wvy":
                yield from named(CLASSES[kind], kind)
            f1s, support = np.array([prf(c)[0] for c in classes]), np.array([verbs(c, classes + NONE) for c in classes])
            yield "macro_f1", f1s.mean(0)
            yield "weighted_f1", ratio((f1s * support).sum(0), support.sum(0))
        yield from named("binary", classes[1:])
        yield "accuracy", percent(sum((verbs(c, c) for c in classes), np.array(0)), verbs(classes, classes + NONE))
        yield "undetected", verbs(classes, NONE)
        yield "spurious", verbs(NONE, classes)
        if "sentences" in totals:
            yield "ter", percent(totals["edit_rate"], totals["sentences"])
            yield "exact_match", percent(totals["exact"], totals["sentences"])

    # Reading and writing

    def read(self, text: Text, problems: Problems, wanted: Wanted) -> Corpus:
        return files.read(text, problems, wanted)

    def check(self, corpus: Corpus, test: Corpus | None, problems: Problems) -> Corpus:
        corpus = respell(
            files.fit_lines(corpus, test) if corpus.layout == "lines" else corpus, files.spelling, problems
        )
        return replace(corpus, tokens=corpus.tokens.without(corpus.tags.where({"0"})))

    def line_up(self, submission: Corpus, test: Corpus, problems: Problems) -> Corpus:
        if not self.is_free(submission, test):
            return super().line_up(submission, test, problems)
        check_lines(submission, test, problems)
        return submission

    def tag_lists(self, corpus: Corpus) -> Sequence[Sequence[str]]:
        verbs = Verbs.of(corpus)
        letters = verbs.tokens.items["letter"].copy()
        letters[verbs.token] = verbs.kind
        return verbs.tokens.lists([*letters.tobytes().decode("latin_1")])

    def write(self, corpus: Corpus, labels: Sequence[Sequence[Any]] | None) -> str:
        if corpus.words is None and labels is not None:
            return "".join(" ".join(tags) + "\n" for tags in labels)
        return write_tagged(corpus, labels)

    def label_set(self, corpus: Corpus) -> list[str]:
        return []

    # Reporting

    def details(self, score: "Score") -> "list[Table]":
        from .reports import by_class

        return [by_class(score)]

    def official(self, result: "Score | Leaderboard") -> "list[Table]":
        from .reports import official

        return official(result)

    def segments(self, corpus: Corpus) -> "list[Segments]":
        pairs = zip(corpus.column("word"), self.tag_lists(corpus))
        return [[(word, CLASSES.get(tag, "")) for word, tag in zip(words or tags, tags)] for words, tags in pairs]

    def analyse(self, gold: Corpus, submission: Corpus, train: Corpus | None) -> "Findings":
        from .errors import analyse

        return analyse(self.outcome(gold, submission), gold, train)


def _reduced(letters: Letters) -> Letters:
    return np.where(letters == IMPERSONAL, np.uint8(OMITTED), letters)
