from itertools import product

import numpy as np
import pytest

from sharedtask.baselines import viterbi

STATES, WORDS = 4, 6


def path_score(states, words, emissions, transitions):
    path = [0, 0, *states, 0, 0]
    return emissions[words, list(states)].sum() + transitions[path[:-2], path[1:-1], path[2:]].sum()


@pytest.mark.parametrize("most_arcs", [1, 100, viterbi.MOST_ARCS])
@pytest.mark.parametrize("seed", range(8))
def test_no_path_beats_the_one_found(seed, most_arcs, monkeypatch):
    monkeypatch.setattr(viterbi, "MOST_ARCS", most_arcs)
    random = np.random.default_rng(seed)
    # Whole numbers make ties, which a backtrace must survive.
    transitions = random.normal(size=(STATES,) * 3).round(0 if seed % 2 else 9)
    emissions = np.where(random.random((WORDS, STATES)) < 0.4, -np.inf, random.normal(size=(WORDS, STATES)).round())
    emissions[np.arange(WORDS), random.integers(1, STATES, WORDS)] = 0
    emissions[0], emissions[:, 0], emissions[0, 0] = -np.inf, -np.inf, 0
    lengths = random.integers(0, 6, 12)
    words = random.integers(1, WORDS, lengths.sum())

    found = viterbi.best_states(words, lengths, emissions, transitions)

    ends = np.cumsum(lengths)[:-1]
    for sentence, states in zip(np.split(words, ends), np.split(found, ends)):
        paths = product(range(1, STATES), repeat=len(sentence))
        best = max(path_score(path, sentence, emissions, transitions) for path in paths)
        assert path_score(states, sentence, emissions, transitions) == pytest.approx(best)
