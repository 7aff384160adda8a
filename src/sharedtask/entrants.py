"""Naming and scoring the submissions that are to be compared."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from .experiments.records import SUBMISSION, read_record
from .gold import Labels, is_source
from .problems import Problem, Refused
from .progress import track
from .reading.bundle import name_of
from .scoring import Score, default_name, judge
from .task import Task

Submissions: TypeAlias = Mapping[str, Labels] | Iterable[Labels | tuple[str, Labels]]


@dataclass(frozen=True)
class Entrant:
    """A submission's score, or a system's with each seed; or else why it has none."""

    name: str
    runs: Sequence[Score] = ()
    baseline: bool = False
    seconds: float | None = None
    problems: tuple[Problem, ...] = ()


class _Candidate(NamedTuple):
    name: str
    longer_name: str  # for when the name is not the only one of its kind
    labels: Labels
    baseline: bool


def entrants_of(
    task: Task, split: str, gold: Labels | None, submissions: Submissions, baselines: Submissions = ()
) -> list[Entrant]:
    candidates = [*_candidates(submissions, False), *_candidates(baselines, True)]
    if not candidates:
        return []
    score_one, entrants = judge(task, split, gold), []
    clashes = Counter(candidate.name for candidate in candidates)
    seen: Counter[str] = Counter()
    for candidate in track(candidates, "Scoring"):
        name = candidate.name if clashes[candidate.name] == 1 else candidate.longer_name
        seen[name] += 1
        name += f" ({seen[name]})" * (seen[name] > 1)
        try:
            entrants.append(Entrant(name, [score_one(candidate.labels, name)], candidate.baseline))
        except Refused as refused:
            entrants.append(Entrant(name, problems=refused.problems))
    return entrants


def _candidates(submissions: Any, baseline: bool) -> Iterator[_Candidate]:
    for one in (
        submissions.items()
        if isinstance(submissions, Mapping)
        else [submissions]
        if is_source(submissions)
        else submissions
    ):
        name, labels = one if isinstance(one, tuple) and isinstance(one[0], str) else ("", one)
        if isinstance(labels, str | os.PathLike) and (run := read_record(Path(labels))):
            name = name or run["name"]
            yield _Candidate(name, f"{name}, seed {run['seed']}", Path(labels, SUBMISSION), baseline or run["baseline"])
        else:
            short = name or default_name(labels)
            yield _Candidate(short, name_of(labels) if is_source(labels) and not name else short, labels, baseline)
