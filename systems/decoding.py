"""From a network's scores to tags that the task accepts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sharedtask.system import Sentence

Scores = NDArray[np.float32]
UNDECIDED = -100
"""The number of a tag that training passes over: the ellipsis task's `?`."""


@dataclass
class Tagset:
    """The tags that a tagger may write, and the order in which it may write them."""

    kind: str
    tags: list[str]

    @classmethod
    def of(cls, kind: str, sentences: Iterable[Sentence]) -> "Tagset":
        tags = {tag for sentence in sentences for tag in sentence.tags} - {"?"}
        return cls(kind, sorted(tags | {"O"} if kind in ("ner", "negation") else tags))

    def numbers(self, tags: Iterable[str]) -> list[int]:
        return [UNDECIDED if tag == "?" else self.tags.index(tag) for tag in tags]

    def best(self, words: Sequence[str], scores: Scores, transitions: Scores) -> list[str]:
        """The valid sequence with the highest sum of `scores` [word, tag] and `transitions` [tag or start, tag]."""
        if self.kind == "negation":
            return self._best_cues(words, scores, transitions)
        return [self.tags[tag] for tag in viterbi(scores, np.where(self._may_follow, transitions, -np.inf))]

    @cached_property
    def _may_follow(self) -> NDArray[np.bool_]:
        """[tag or start, tag]: an entity goes on only from its own type."""
        inside = np.array([self.kind == "ner" and tag.startswith("I-") for tag in self.tags])
        same_type = [[previous[1:] == tag[1:] for tag in self.tags] for previous in [*self.tags, "O"]]
        return np.where(inside, same_type, True)

    def _best_cues(self, words: Sequence[str], scores: Scores, transitions: Scores) -> list[str]:
        """An `I` needs a `B` anywhere before it, so one more state stands for the `O`s before the first cue."""
        has_affix = [[tag[2:] in word.lower() for tag in self.tags] for word in words]
        states = [*range(len(self.tags)), self.tags.index("O")]
        moves = transitions[np.ix_([*states, -1], states)]
        moves[:-2, -1] = -np.inf
        moves[-2:, [n for n, tag in enumerate(self.tags) if not tag.startswith("B")]] = -np.inf
        return [self.tags[states[state]] for state in viterbi(np.where(has_affix, scores, -np.inf)[:, states], moves)]


def viterbi(scores: Scores, transitions: Scores) -> list[int]:
    """The best path through `scores` [word, state]. The last row of `transitions` is for the first word."""
    best = transitions[-1] + scores[0]
    pointers = []
    for row in scores[1:]:
        candidates = best[:, None] + transitions[:-1]
        pointers.append(candidates.argmax(0))
        best = candidates.max(0) + row
    path = [int(best.argmax())]
    for previous in reversed(pointers):
        path.append(int(previous[path[-1]]))
    return path[::-1]
