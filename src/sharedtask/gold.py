"""The gold of a split, read once for any number of submissions."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeAlias

from .columns import Coded
from .corpus import Corpus
from .problems import Problem, Problems, UsageError, quoted, refusal
from .reading.archives import File
from .reading.bundle import Source, arrange, check_size, groups_of, read_files
from .scorer import Scorer
from .task import Task

Labels: TypeAlias = Source | Sequence[Sequence[Any]]
"""A file, folder or archive; or a list of tags for each sentence."""


def is_source(labels: Labels) -> bool:
    return isinstance(labels, str | os.PathLike | File)


@dataclass(frozen=True, eq=False)
class Gold:
    """`corpus` has no labels where the task's files have none, as in a participant's kit."""

    task: Task
    split: str
    scorer: Scorer
    corpus: Corpus

    @classmethod
    def load(cls, task: Task, split: str = "test", gold: Labels | None = None, *, labelled: bool = True) -> "Gold":
        """From the task's files, or from `gold` in their place. Unless `labelled`, they need not have labels."""
        scorer, problems = task.make_scorer(), Problems()
        corpus = Corpus.join(_parse(task.files(split) if gold is None else [gold], "gold", scorer, problems, labelled))
        if corpus.labels is not None:
            corpus = scorer.check(corpus, None, problems)
        problems.check()
        return cls(task, split, scorer, corpus)

    @cached_property
    def groups(self) -> Coded | None:
        """Each sentence's group, where the score is a mean over groups. Every name is used."""
        if not self.task.groups:
            return None
        groups = groups_of(self.corpus, self.task.groups)
        used = groups.used()
        if "" in used:
            fix = f"Start each document's name, or else its file's, with one of: {', '.join(self.task.groups)}."
            raise refusal(
                "no-group", "a gold sentence is in no group", *self.corpus.place(groups.tolist().index("")), fix
            )
        names = [name for name in self.task.groups if name in used]
        return Coded(names, groups.map(lambda name: names.index(name) if name in names else 0, int))

    @cached_property
    def digest(self) -> str:
        return self.scorer.digest(self.corpus)

    @property
    def scorer_signature(self) -> str:
        options = self.scorer.signature() | ({"mean": "+".join(self.groups.names)} if self.groups else {})
        return "|".join([f"{self.task.scorer}:{self.scorer.version}", *(f"{k}:{v}" for k, v in options.items())])

    @property
    def signature(self) -> str:
        return f"{self.scorer_signature}|gold:{self.digest}"

    def read(self, submission: Labels, problems: Problems) -> Corpus:
        """A submission that lines up with the gold, or `Refused`. No gold label is seen, so no message can leak one."""
        test = self.corpus.unlabelled()
        files = _parse([submission], "submission", self.scorer, problems, True)
        ordering = Problems()
        corpus = arrange(files, test, self.groups or test.files, ordering)
        problems.merge(ordering)
        corpus = self.scorer.check(corpus, test, problems)
        if not ordering.failed:
            corpus = self.scorer.line_up(corpus, test, problems)
        problems.check()
        return corpus


def _parse(sources: Sequence[Any], name: str, scorer: Scorer, problems: Problems, labelled: bool) -> list[Corpus]:
    if is_source(sources[0]):
        return read_files(
            sources, partial(scorer.read, wanted=scorer.wanted(name == "gold")), problems, labelled=labelled
        )
    try:
        sentences = sources[0] if isinstance(sources[0], list) else [*sources[0]]
        if any(issubclass(kind, str | bytes) for kind in {*map(type, sentences)}):
            raise TypeError
        corpus = scorer.from_lists(sentences, name)
    except TypeError:
        raise UsageError(f"the {name} must be a path, or a list of tags for each sentence") from None
    for tag in corpus.tags.names:
        if not isinstance(tag, str):
            problems.add(
                Problem(
                    "tag", "error", f"{quoted(repr(tag))} is not a string", name, fix="Pass tags, not class numbers."
                )
            )
    problems.check()
    check_size(corpus)
    return [corpus]
