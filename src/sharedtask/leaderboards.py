"""Ranking submissions, and saying which differences are real."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from statistics import fmean, stdev
from typing import Any

import numpy as np

from .counts import Numbers, Totals
from .entrants import Entrant, Submissions, entrants_of
from .gold import Gold, Labels
from .problems import Problem, UsageError
from .reports.result import Result
from .reports.tables import Table
from .scoring import Options, Score
from .statistics import (
    ALPHA,
    SEED,
    TOLERANCE,
    TRIALS,
    Resampler,
    Units,
    clusters,
    holm_over_pairs,
    interval,
    rank_ranges,
    trials_for,
)
from .task import Task, TaskLike, load_task


@dataclass(frozen=True)
class Entry:
    """A line of a leaderboard. `groups` has its score in each group."""

    name: str
    score: float
    metrics: Mapping[str, float]
    groups: Mapping[str, float] = field(default_factory=dict)
    corrected: float | None = None
    baseline: bool = False
    published: bool = False
    note: str = ""

    @property
    def title(self) -> str:
        return self.name + (" (published)" if self.published else " (baseline)" if self.baseline else "")


@dataclass(frozen=True, kw_only=True)
class Row(Entry):
    """A ranked entry. With several seeds, its figures are means, and `deviation` is the score's standard deviation."""

    rank: int
    rank_range: tuple[int, int]
    cluster: int
    interval: tuple[float, float]
    beats_baseline: bool | None
    deviation: float | None
    seconds: float | None
    labels: Mapping[str, float]
    """Its score for each label of the gold, such as a type of entity."""
    runs: Sequence[Score] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Unranked:
    name: str
    problems: tuple[Problem, ...]


@dataclass(frozen=True)
class Leaderboard(Result):
    """`rows` are best first. `p_values[a][b]` compares two of them, after Holm's correction."""

    title: str
    metric: str
    rows: tuple[Row, ...]
    published: tuple[Entry, ...]
    unranked: tuple[Unranked, ...]
    p_values: tuple[tuple[float, ...], ...]
    unit: str
    trials: int
    signature: str
    task: Task = field(repr=False, compare=False)

    @property
    def entries(self) -> list[Entry]:
        return [*self.rows, *self.published]

    @property
    def groups(self) -> list[str]:
        return [*dict.fromkeys(group for entry in self.entries for group in entry.groups)]

    def to_dict(self) -> dict[str, Any]:
        rows = [{**vars(row), "runs": [run.score for run in row.runs]} for row in self.rows]
        listed = {"published": [*map(asdict, self.published)], "unranked": [*map(asdict, self.unranked)]}
        return {key: value for key, value in vars(self).items() if key != "task"} | {"rows": rows} | listed

    def tables(self) -> list[Table]:
        from .reports.board import ranking_table

        return [ranking_table(self)]

    def details(self) -> list[Table]:
        from .reports.board import detail_tables

        return detail_tables(self)

    def official(self) -> list[Table] | str | None:
        return self.task.make_scorer().official(self)

    def html(self) -> str:
        from .reports.page import leaderboard_page

        return leaderboard_page(self)


def leaderboard(
    task: TaskLike,
    submissions: Submissions = (),
    gold: Labels | None = None,
    *,
    baselines: Submissions | bool = (),
    split: str = "test",
    options: Options = None,
    trials: int = TRIALS,
    seed: int = SEED,
) -> Leaderboard:
    """Rank submissions, given as a list or by name. One that is refused is listed with its problems.

    `baselines` are more submissions, marked as such; or `True`, to run the task's own.
    """
    task = load_task(task, options)
    entrants = entrants_of(task, split, gold, submissions, () if isinstance(baselines, bool) else baselines)
    return rank(task, split, entrants + (baseline_entrants(task, split) if baselines is True else []), trials, seed)


def baseline_entrants(task: Task, split: str) -> list[Entrant]:
    from .experiments.runner import Runner
    from .experiments.specs import baselines_for

    return Runner(task).entrants(baselines_for(task.scorer), split)


def resampler(gold: Gold, metric: str, systems: Sequence[Sequence[Score]], seed: int) -> Resampler:
    def figure(totals: Totals) -> Numbers:
        return next(values for name, values in gold.scorer.figures(totals) if name == metric)

    units = Units.of(len(gold.corpus), gold.corpus.documents, gold.groups)
    return Resampler(units, [[run.counts for run in runs] for runs in systems], figure, seed)


def first_of(ranking: Sequence[str], metrics: Collection[str]) -> str:
    return next((name for name in ranking if name in metrics), min(metrics))


def common_metric(runs: Sequence[Score]) -> str:
    """The figure on which all these runs can be compared."""
    scorer = runs[0].gold.scorer
    if len({run.own_metric for run in runs}) == 1:
        return runs[0].metric
    return next(name for name in scorer.ranking if all(name in run.metrics for run in runs))


def rank(task: Task, split: str, entrants: Sequence[Entrant], trials: int = TRIALS, seed: int = SEED) -> Leaderboard:
    if trials < 1 or seed < 0:
        raise UsageError("trials must be at least 1, and the seed at least 0")
    ranked, unranked = _comparable(entrants)
    title = task.name_with(split)
    if not ranked:
        scorer = task.make_scorer()
        return Leaderboard(title, scorer.ranked_by, (), _published(task, split), unranked, (), "", 0, "", task)

    gold, metric = ranked[0].runs[0].gold, ranked[0].runs[0].metric
    sign = -1 if metric in gold.scorer.lower_is_better else 1
    ranked.sort(key=lambda entrant: (-sign * round(fmean(run.score for run in entrant.runs), 9), entrant.name))
    scores = np.array([fmean(run.score for run in entrant.runs) for entrant in ranked])
    samples = resampler(gold, metric, [entrant.runs for entrant in ranked], seed)
    intervals = [*map(interval, samples.bootstrap(trials).T)]
    tests = trials_for(len(ranked), trials)
    p_values = holm_over_pairs(samples.p_values(tests))
    ahead = sign * (scores[:, None] - scores) > TOLERANCE
    beats = ahead & (p_values <= ALPHA)
    best_baseline = next((index for index, entrant in enumerate(ranked) if entrant.baseline), None)

    rows = tuple(
        Row(
            **vars(_mean_entry(entrant, metric)),
            rank=int(ahead[:, index].sum()) + 1,
            rank_range=rank_range,
            cluster=cluster,
            interval=intervals[index],
            beats_baseline=None if best_baseline is None or entrant.baseline else bool(beats[index, best_baseline]),
            deviation=stdev(run.score for run in entrant.runs) if len(entrant.runs) > 1 else None,
            seconds=entrant.seconds,
            labels={
                label: fmean(run.labels.get(label, {}).get(metric, 0) for run in entrant.runs)
                for label, figures in entrant.runs[0].labels.items()
                if metric in figures and figures.get("gold", 1)
            },
            runs=entrant.runs,
        )
        for index, (entrant, rank_range, cluster) in enumerate(zip(ranked, rank_ranges(beats), clusters(beats)))
    )
    comparable = gold.digest == task.digests.get(split, gold.digest) and metric == gold.scorer.ranked_by
    unit = samples.units.name
    signature = f"{gold.signature}|test:randomisation+holm|unit:{unit}|samples:{trials}|trials:{tests}|seed:{seed}"
    published = _published(task, split) if comparable else ()
    return Leaderboard(
        title, metric, rows, published, unranked, tuple(map(tuple, p_values.tolist())), unit, tests, signature, task
    )


def _comparable(entrants: Sequence[Entrant]) -> tuple[list[Entrant], tuple[Unranked, ...]]:
    """Those that share the commonest signature and the ranking figure; and the others, with the reason."""
    runs = [run for entrant in entrants for run in entrant.runs]
    signatures = Counter(sorted(run.signature for run in runs))
    signature = max(signatures, key=signatures.__getitem__, default="")
    runs = [run for run in runs if run.signature == signature]
    metric = kind = ""
    if runs:
        ranking = runs[0].gold.scorer.ranking
        metric = first_of(ranking, {run.metric for run in runs})
        kind = "" if metric in ranking else first_of(ranking, {run.own_metric for run in runs})
    ranked, unranked = [], []
    for entrant in entrants:
        problems = [*entrant.problems]
        if any(run.signature != signature for run in entrant.runs):
            problems.append(Problem("signature", "error", "its gold labels or its scorer differ from the others'"))
        elif other := next(
            (run for run in entrant.runs if run.metric != metric or (kind and run.own_metric != kind)), None
        ):
            message = (
                f"it has no {metric} like the others'; its {other.own_metric} is {other.metrics[other.own_metric]:.2f}"
            )
            problems.append(
                Problem("metric", "error", message, fix=f"To rank it, use --set metric={other.own_metric}.")
            )
        elif entrant.runs:
            ranked.append(entrant)
        if problems:
            unranked.append(Unranked(entrant.name, tuple(problems)))
    return ranked, tuple(sorted(unranked, key=lambda one: one.name))


def _mean_entry(entrant: Entrant, metric: str) -> Entry:
    runs, first = entrant.runs, entrant.runs[0]

    def mean(values: Iterable[float]) -> float:
        return fmean(values) if len(runs) > 1 else next(iter(values))

    metrics = {
        name: mean(run.metrics[name] for run in runs)
        for name in first.metrics
        if all(name in run.metrics for run in runs)
    }
    groups = {
        group: mean(run.groups[group][metric] for run in runs) for group in first.groups if metric in first.metrics
    }
    corrected = mean(run.score if run.corrected is None else run.corrected for run in runs)
    differs = any(run.corrected is not None for run in runs)
    return Entry(
        entrant.name, mean(run.score for run in runs), metrics, groups, corrected if differs else None, entrant.baseline
    )


def _published(task: Task, split: str) -> tuple[Entry, ...]:
    scorer = task.make_scorer()
    metric = scorer.ranked_by
    figures = sorted((one for one in task.published if one.split == split), key=lambda one: -one.score)
    return tuple(
        Entry(
            one.name,
            one.score,
            {**one.metrics, metric: one.score},
            one.groups,
            published=True,
            note=": ".join(filter(None, [one.source, one.note])),
        )
        for one in figures
    )
