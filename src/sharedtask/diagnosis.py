"""Why a submission fails, and where two submissions disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from .analysis import Findings
from .columns import Ints
from .corpus import Corpus
from .entrants import entrants_of
from .gold import Gold, Labels
from .leaderboards import common_metric, resampler
from .problems import Refused, SharedTaskError, counted
from .reports.result import Result
from .reports.tables import Cell, Marked, Segments, Span, Table
from .scoring import Options, Score, score
from .statistics import ALPHA, SEED, TRIALS, interval
from .task import TaskLike, load_task

CONTEXT = 8
"""Pieces of a sentence that are shown on each side of its differences."""


@dataclass(frozen=True)
class Example:
    """A sentence, with the line in the submission, as gold marks it and as each submission does."""

    kind: str
    file: str
    line: int
    gold: Segments
    predicted: tuple[Segments, ...]


@dataclass(frozen=True)
class Errors(Result):
    """`kinds` counts the errors of each kind, of which `examples` shows some."""

    title: str
    score: Score
    kinds: Mapping[str, int]
    analyses: tuple[Table, ...]
    examples: tuple[Example, ...]

    def to_dict(self) -> dict[str, Any]:
        tables = {table.title: table.records() for table in self.analyses}
        examples = [*map(asdict, self.examples)]
        return {
            "name": self.score.name,
            "score": self.score.score,
            "groups": self.score.groups,
            "kinds": self.kinds,
            "tables": tables,
            "examples": examples,
        }

    def tables(self) -> list[Table]:
        return [
            self.score.tables()[0],
            *self.analyses,
            _examples_table("Errors in context", self.examples, ["predicted"]),
        ]


@dataclass(frozen=True)
class Comparison(Result):
    """`difference` is `a` less `b`. `disagreements` counts sentences by which of the two has them right."""

    title: str
    a: Score = field(repr=False)
    b: Score = field(repr=False)
    metric: str
    difference: float
    interval: tuple[float, float]
    p_value: float
    disagreements: Mapping[str, int]
    examples: tuple[Example, ...]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        sides = {
            key: {"name": side.name, "score": side.metrics[self.metric]} for key, side in (("a", self.a), ("b", self.b))
        }
        return vars(self) | sides | {"examples": [*map(asdict, self.examples)]}

    def tables(self) -> list[Table]:
        names = [self.a.name, self.b.name]
        row: list[Cell] = [self.metric, self.a.metrics[self.metric], self.b.metrics[self.metric]]
        row += [self.difference, Span(*self.interval), f"{self.p_value:.4f}"]
        verdict = f"The difference is {'' if self.p_value <= ALPHA else 'not '}significant at {ALPHA}."
        counts = "; ".join(f"{kind}: {number:,}" for kind, number in self.disagreements.items())
        notes = [verdict, f"They disagree on {counted(sum(self.disagreements.values()), 'sentence')} ({counts})."]
        if self.a.corrected is not None or self.b.corrected is not None:
            mended = (side.score if side.corrected is None else side.corrected for side in (self.a, self.b))
            notes.append("Under the corrected rules they score {:.2f} and {:.2f}.".format(*mended))
        summary = Table(
            self.title, ["metric", *names, "difference", "95% interval", "p"], [row], [*notes, self.signature]
        )
        return [summary, _examples_table("Where they disagree", self.examples, names)]


def errors(
    task: TaskLike,
    submission: Labels,
    gold: Labels | None = None,
    *,
    train: Labels | None = None,
    split: str = "test",
    options: Options = None,
    examples: int = 3,
) -> Errors:
    """Analyse a submission's errors, with some `examples` of each kind. `train` tells seen words from unseen."""
    task = load_task(task, options)
    has_train = train is not None or ("train" in task.splits and task.is_ready and split != "train")
    return explain(
        score(task, submission, gold, split=split),
        Gold.load(task, "train", train).corpus if has_train else None,
        examples,
    )


def explain(result: Score, train: Corpus | None, examples: int) -> Errors:
    findings: Findings = result.gold.scorer.analyse(result.gold.corpus, result.submission, train)
    shown = []
    for kind, (sentences, positions) in findings.places.items():
        chosen = _spread(len(sentences), examples)
        marked = [_segments(result, corpus, sentences[chosen]) for corpus in (result.gold.corpus, result.submission)]
        for sentence, position, *sides in zip(sentences[chosen].tolist(), positions[chosen].tolist(), *marked):
            shown.append(_example(kind, result.submission.place(sentence, position), sides))
    kinds = {kind: len(sentences) for kind, (sentences, _) in findings.places.items()}
    return Errors(f"Errors of {result.title}", result, kinds, tuple(findings.tables), tuple(shown))


def compare(
    task: TaskLike,
    a: Labels,
    b: Labels,
    gold: Labels | None = None,
    *,
    split: str = "test",
    options: Options = None,
    examples: int = 3,
    trials: int = TRIALS,
    seed: int = SEED,
) -> Comparison:
    """Test whether two submissions differ, with some `examples` of each kind of disagreement."""
    entrants = entrants_of(load_task(task, options), split, gold, [a, b])
    if problems := [problem for entrant in entrants for problem in entrant.problems]:
        raise Refused(problems)
    one, other = (entrant.runs[0] for entrant in entrants)
    if one.signature != other.signature:
        raise SharedTaskError("the two files hold different gold labels, so their scores cannot be compared")
    metric = common_metric([one, other])
    samples = resampler(one.gold, metric, [[one], [other]], seed)
    scores = samples.bootstrap(trials)

    everything = np.arange(len(one.submission))
    marked = [_segments(one, corpus, everything) for corpus in (one.gold.corpus, one.submission, other.submission)]
    kinds: dict[str, list[int]] = {f"only {one.name} right": [], f"only {other.name} right": [], "both wrong": []}
    for sentence, (wanted, ours, theirs) in enumerate(zip(*marked)):
        if ours != theirs:
            [*kinds.values()][[ours, theirs, wanted].index(wanted)].append(sentence)
    shown = tuple(
        _example(kind, one.submission.place(sentence), [side[sentence] for side in marked])
        for kind, sentences in kinds.items()
        for sentence in np.array(sentences, int)[_spread(len(sentences), examples)].tolist()
    )
    return Comparison(
        title=f"{one.name} against {other.title}",
        a=one,
        b=other,
        metric=metric,
        difference=one.metrics[metric] - other.metrics[metric],
        interval=interval(scores[:, 0] - scores[:, 1]),
        p_value=float(samples.p_values(trials)[0, 1]),
        disagreements={kind: len(sentences) for kind, sentences in kinds.items()},
        examples=shown,
        signature=f"{one.signature}|test:randomisation|unit:{samples.units.name}|trials:{trials}|seed:{seed}",
    )


def _spread(total: int, wanted: int) -> Ints:
    """Indices from all over the corpus, whose first errors tend to share a document."""
    return np.linspace(0, total, max(min(total, wanted), 0), endpoint=False, dtype=int)


def _segments(result: Score, corpus: Corpus, sentences: Ints) -> list[Segments]:
    """Marked sentences, in the test set's own words wherever the tokens correspond."""
    test = result.gold.corpus.tokens
    if corpus.layout != "lines" and np.array_equal(corpus.tokens.offsets, test.offsets):
        corpus = replace(corpus, tokens=test)
    elif corpus.layout == "lines" and "word" in test.items:
        return _lines_in_words(result, corpus, sentences)
    return result.gold.scorer.segments(corpus.take(sentences))


def _lines_in_words(result: Score, corpus: Corpus, sentences: Ints) -> list[Segments]:
    """Free-length output has no words, but where it has a tag for each it can borrow them."""
    marked = result.gold.scorer.segments(corpus.take(sentences))
    return [
        [(word, label) for word, (_, label) in zip(words, pieces)] if len(words) == len(pieces) else pieces
        for words, pieces in zip(result.gold.corpus.take(sentences).column("word"), marked)
    ]


def _example(kind: str, place: tuple[str, int], sides: Sequence[Segments]) -> Example:
    """Long stretches at either end, on which all agree, are cut."""
    before, after = (
        next((n for n, pieces in enumerate(zip(*ordered)) if len({*pieces}) > 1), 0) - CONTEXT
        for ordered in (sides, [side[::-1] for side in sides])
    )
    gap = [("…", "")]
    gold, *predicted = (
        gap * (before > 0) + side[max(before, 0) : len(side) - max(after, 0)] + gap * (after > 0) for side in sides
    )
    return Example(kind, *place, gold, tuple(predicted))


def _examples_table(title: str, examples: Sequence[Example], names: Sequence[str]) -> Table:
    rows: list[list[Cell]] = [[e.kind, e.file, e.line, *map(Marked, (e.gold, *e.predicted))] for e in examples]
    return Table(title, ["kind", "file", "line", "gold", *names], rows, style="examples")
