"""The `negation` scorer."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from sharedtask.columns import offsets_of
from sharedtask.corpus import Corpus
from sharedtask.counts import Counts, Figures, Numbers, Totals, f_score, percent, ratio
from sharedtask.cues import negations_of, tags_of
from sharedtask.problems import Problem, Problems, SharedTaskError, UsageError, counted
from sharedtask.reading.layout import Wanted
from sharedtask.scorer import Scorer
from sharedtask.system import Negation, Sentence
from sharedtask.text import Text

from . import counting, files
from .report_text import ROWS

if TYPE_CHECKING:
    from sharedtask.analysis import Findings, Segments
    from sharedtask.leaderboards import Leaderboard
    from sharedtask.reports.tables import Table
    from sharedtask.scoring import Score

PRF = ("precision", "recall", "f1")


@dataclass(frozen=True, kw_only=True)
class NegationScorer(Scorer):
    """Negation cues, scopes and events, as in *SEM 2012 and NEGES."""

    headline = ("precision", "recall")

    rules: Literal["corrected", "official"] = "corrected"
    script: Literal["sem", "neges"] = "sem"
    """NEGES scores cues alone, and officially pairs them by the order of their columns."""

    def count(self, gold: Corpus, submission: Corpus) -> Counts:
        return counting.count(gold, submission, self.rules == "corrected", self.script == "neges")

    def figures(self, totals: Totals) -> Figures:
        rounded = _as_printed if self.rules == "official" else np.asarray

        def prf(row: str) -> tuple[Numbers, Numbers, Numbers]:
            plain = row.removesuffix("_b")
            tp = totals[f"{plain}_tp"]
            answers = tp + totals[f"{plain}_fp"] if row == plain else totals[f"{plain}_system"]
            precision, recall = rounded(ratio(tp, answers) * 100), rounded(ratio(tp, tp + totals[f"{plain}_fn"]) * 100)
            return precision, recall, rounded(f_score(precision, recall))

        yield from zip(PRF, prf("cue"))
        for row in ROWS:
            if f"{row.removesuffix('_b')}_tp" in totals:
                yield from zip([f"{row}_{name}" for name in PRF], prf(row))
        for name in "sentences", "negation_sentences":
            correct = rounded(100 - rounded(percent(totals[f"wrong_{name}"], totals[name])))
            yield f"correct_{name}", correct * (totals[name] > 0)
        yield from totals.items()

    def corrected(self) -> "NegationScorer | None":
        return replace(self, rules="corrected") if self.rules == "official" else None

    # Reading and writing

    def read(self, text: Text, problems: Problems, wanted: Wanted) -> Corpus:
        return files.read(text, problems)

    def from_lists(self, tags: Sequence[Sequence[Any]], name: str) -> Corpus:
        raise UsageError("negations are scored from files, since their scopes depend on the gold part-of-speech tags")

    def check(self, corpus: Corpus, test: Corpus | None, problems: Problems) -> Corpus:
        labels = corpus.labelled
        if test is None or problems.failed:
            return corpus
        files.check_cues(corpus, problems)
        if self.rules == "official" and self.script == "neges":
            return corpus
        offsets = offsets_of(labels.heads["groups"])
        group = np.repeat(offsets[:-1], labels.lengths) + labels.items["group"]
        cueless = np.flatnonzero(np.bincount(group[labels.items["role"] == files.CUE], minlength=offsets[-1]) == 0)
        places = (corpus.place(int(sentence)) for sentence in offsets.searchsorted(cueless, side="right") - 1)
        if self.rules == "official":
            fix = "Mark its cue, or remove its three columns."
            if corpus.layout == "neges":
                fix += " For the NEGES script's rules, use --neges or --set script=neges."
            problems.add_first(
                (Problem("no-cue", "error", "a negation has no cue", *p, fix) for p in places), len(cueless)
            )
        elif len(cueless):
            message = f"left out {counted(len(cueless), 'negation')} without a cue"
            problems.add(Problem("no-cue", "warning", message, *next(places)))
        return corpus

    def sentences(self, corpus: Corpus) -> list[Sentence]:
        if "fixed" not in corpus.tokens.items:
            return super().sentences(corpus)
        labels = [None] * len(corpus) if corpus.labels is None else files.negations(corpus)
        sentences = []
        for tokens, negations in zip(files.fixed_cells(corpus), labels):
            documents, _, _, words, lemmas, pos, *_ = map(list, zip(*tokens))
            tags = () if negations is None else tags_of(words, negations)
            sentences.append(Sentence(words, tags, lemmas, pos, negations or (), documents[0]))
        return sentences

    def blank(self, corpus: Corpus) -> Sequence[Sequence[Negation]]:
        return [()] * len(corpus)

    def check_predictions(self, corpus: Corpus, predictions: Sequence[Sequence[Any]]) -> None:
        for number, (labels, length) in enumerate(zip(predictions, corpus.tokens.lengths.tolist()), 1):
            parts = [part for n in labels if isinstance(n, Negation) for part in (n.cue, n.scope, n.event)]
            if any(not 0 <= position < length for part in parts for position in part) or (
                not parts and 0 < len(labels) != length
            ):
                raise SharedTaskError(f"the system's labels do not fit the {length} words of sentence {number}")

    def labels_of(self, corpus: Corpus) -> Sequence[Sequence[Negation]]:
        return files.negations(corpus)

    def write(self, corpus: Corpus, labels: Sequence[Sequence[Any]] | None) -> str:
        if labels is not None:
            pairs = zip(corpus.column("word"), labels, strict=True)
            labels = [negations_of(words, row) if row and isinstance(row[0], str) else row for words, row in pairs]
        if "fixed" not in corpus.tokens.items:
            corpus = files.with_blank_columns(corpus)
        return files.write(corpus, labels, files.FILLERS["neges" if corpus.layout == "neges" else self.script])

    def digest(self, gold: Corpus) -> str:
        """The tags in scopes count too, since they say what is punctuation."""
        if not len(scoped := files.tokens_of(gold)[gold.labelled.items["role"] == files.SCOPE]):
            return gold.digest()
        tags = gold.tokens.items["pos"][scoped].keys().astype("<u8")
        return hashlib.sha256(gold.digest().encode() + tags.tobytes()).hexdigest()[:12]

    def label_set(self, corpus: Corpus) -> list[str]:
        return []

    # Reporting

    def details(self, score: "Score") -> "list[Table]":
        from .reports import by_row

        return [by_row(score)]

    def official(self, result: "Score | Leaderboard") -> "list[Table] | str":
        from .reports import official

        return official(result)

    def segments(self, corpus: Corpus) -> "list[Segments]":
        from .errors import segments

        return segments(corpus)

    def analyse(self, gold: Corpus, submission: Corpus, train: Corpus | None) -> "Findings":
        from .errors import analyse

        return analyse(gold, submission)


def _as_printed(values: Numbers) -> Numbers:
    """What C's `%.2f` prints. NumPy rounds `values * 100`, which misjudges what lies within a hair of a tie."""
    rounded = np.round(values, 2)
    close = np.abs(np.abs(values - rounded) - 0.005) < 1e-9
    distinct, inverse = np.unique(values[close], return_inverse=True)
    rounded[close] = np.array([round(value, 2) for value in distinct.tolist()])[inverse]
    return rounded
