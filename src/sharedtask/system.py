"""What a system is, and the sentences that it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeAlias


@dataclass(frozen=True)
class Negation:
    """One negation. Each part maps a position in the sentence to the word there, or to an affix of it."""

    cue: Mapping[int, str]
    scope: Mapping[int, str] = field(default_factory=dict)
    event: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Sentence:
    """A sentence as a system sees it. What the corpus lacks is empty, as are the labels of unlabelled input.

    `tags` has one tag a word, so that one tagger serves every task:

    - ner: `B-PER`, `I-PER`, `O`, whatever scheme the corpus is in.
    - negation: `B` starts a cue and `I` continues the latest one, even across a gap; `B-un` is the affix *un*.
      `negations` has the full labels, which tags cannot always express.
    - ellipsis: the one-letter tags; `?` is a finite verb whose class is undecided.
    """

    words: Sequence[str]
    tags: Sequence[str] = ()
    lemmas: Sequence[str] = ()
    pos: Sequence[str] = ()
    negations: Sequence[Negation] = ()
    document: str = ""


Predictions: TypeAlias = Sequence[Sequence[str]] | Sequence[Sequence[Negation]] | Path
"""For each sentence its tags (entities in any scheme) or its negations; or a submission file already written."""


class Split(list[Sentence]):
    """The sentences of one split of a task.

    `kind` is the name of the task's scorer, and `language` its ISO 639-1 code, or empty.
    `score(predictions)` is the task's own figure on a labelled split, for choosing on dev.
    `text()` is the split as one file in the task's format.
    """

    def __init__(
        self,
        sentences: Iterable[Sentence],
        *,
        kind: str,
        language: str,
        score: Callable[[Predictions], float],
        text: Callable[[], str],
    ) -> None:
        super().__init__(sentences)
        self.kind = kind
        self.language = language
        self.score = score
        self.text = text


class System(Protocol):
    """Learns from labelled sentences, then labels others.

    Its options are the keyword parameters of its constructor, typed `bool`, `int`, `float`, `str`, `Path`, a
    `Literal`, a `tuple[X, ...]` (written `a+b`) or `X | None`. The runner fills in two of them, if they are there:
    `seed`, and `workdir`, a scratch folder that outlives an interruption and is deleted after a success.

    Optional class attributes: `baseline = True` marks it on leaderboards; `scorers = ("ner",)` names the kinds of
    task that it fits, where that is not all of them.
    """

    def fit(self, train: Split, dev: Split | None) -> None: ...

    def predict(self, unlabelled: Split) -> Predictions: ...


class SavedSystem(System, Protocol):
    """A system that `train` can keep. `load` is called on a new instance that has the same options."""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...
