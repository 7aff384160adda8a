"""Exact second-order Viterbi, over many sentences at once.

Only the states that can emit a word are visited, and most words have one or two. A *cell* is a pair of such states for
two neighbouring words, and an *arc* leads to it from a cell one word earlier. The cells of all the sentences at one
position lie in one flat array.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
BOUNDARY = 0
"""The state before and after a sentence, and the word that it emits."""
MOST_ARCS = 1 << 23
"""Bounds memory, even if every state can emit every word."""


@dataclass(frozen=True)
class _Candidates:
    """The states that can emit word `w`, and their scores, are the `count[w]` items from `first[w]` on."""

    first: Ints
    count: Ints
    state: Ints
    emission: Floats


def padded(words: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The sentences end to end with two boundaries around each, and where each word went."""
    places = np.arange(len(words)) + 2 * np.repeat(np.arange(1, len(lengths) + 1), lengths)
    text = np.full(len(words) + 2 * len(lengths) + 2, BOUNDARY, dtype=np.intp)
    text[places] = words
    return text, places


def best_states(words: Ints, lengths: Ints, emissions: Floats, transitions: Floats) -> Ints:
    """The state of each word on the likeliest path through its sentence.

    `words` has the sentences end to end, as rows of `emissions` (word, state), which is -inf where a state cannot emit
    the word. `transitions` is (state, next state, the one after). Both are logarithms.
    """
    word, state = np.nonzero(np.isfinite(emissions))
    count = np.bincount(word, minlength=len(emissions))
    candidates = _Candidates(_starts(count), count, state, emissions[word, state])
    text, places = padded(words, lengths)
    starts = _starts(lengths + 2) + 2
    longest_first = np.argsort(-lengths)
    batch_size = max(1, MOST_ARCS // int(count.max()) ** 3)
    states = np.zeros_like(text)
    for first in range(0, len(lengths), batch_size):
        batch = longest_first[first : first + batch_size]
        _decode(text, starts[batch], lengths[batch] + 2, candidates, transitions, states)
    return states[places]


def _decode(text: Ints, starts: Ints, lengths: Ints, candidates: _Candidates, transitions: Floats, out: Ints) -> None:
    """Sentences come longest first, so those still running lead. Each ends in a single cell: two boundaries."""
    score = np.zeros(len(starts))
    before = last = np.full(len(starts), BOUNDARY)
    first_cell: Ints = np.arange(len(starts))
    trail = []
    for position in range(lengths[0]):
        places = starts[lengths > position] + position
        two_back, one_back, here = (candidates.count[text[places - back]] for back in (2, 1, 0))
        sentence, rank = _expand(one_back * here)
        choice, previous_choice = rank // one_back[sentence], rank % one_back[sentence]
        candidate = candidates.first[text[places]][sentence] + choice
        state = candidates.state[candidate]

        arcs = two_back[sentence]
        cell, earlier_choice = _expand(arcs)
        source = (first_cell[sentence] + previous_choice * arcs)[cell] + earlier_choice
        arc_score = score[source] + transitions[before[source], last[source], state[cell]]
        first_arc = _starts(arcs)
        best = np.maximum.reduceat(arc_score, first_arc)
        winners = np.flatnonzero(arc_score == best[cell])
        best_source = source[winners[np.searchsorted(winners, first_arc)]]

        score, before, last = best + candidates.emission[candidate], last[best_source], state
        first_cell = _starts(one_back * here)
        trail.append((places, first_cell, state, best_source))

    chosen: Ints = np.empty(0, dtype=np.intp)
    for places, first_cell, state, best_source in reversed(trail):
        chosen = np.concatenate([chosen, first_cell[len(chosen) :]])
        out[places] = state[chosen]
        chosen = best_source[chosen]


def _starts(sizes: Ints) -> Ints:
    return np.cumsum(sizes) - sizes


def _expand(sizes: Ints) -> tuple[Ints, Ints]:
    """For groups of these sizes laid end to end, each item's group and its rank within it."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - _starts(sizes)[group]
