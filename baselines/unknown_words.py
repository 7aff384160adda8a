"""Guessing the tags of a word from its shape and ending, after TnT (Brants 2000)."""

from collections.abc import Sequence

import numpy as np

from .viterbi import Floats

RARE = 10
"""Unknown words resemble the words seen at most this often."""
LONGEST_SUFFIX = 4
BACKOFF = 15.0
"""How many words' worth of weight a suffix gives to the estimate from the next shorter one."""


def guess_tags(words: Sequence[str], vocabulary: Sequence[str], lexicon: Floats) -> Floats:
    """P(tag | word) as (word, tag). `lexicon` counts the tags of the vocabulary, likewise."""
    frequency = lexicon.sum(axis=1)
    rare = np.flatnonzero(frequency <= RARE)
    shares = lexicon[rare] / frequency[rare, None]
    examples = [vocabulary[index] for index in rare.tolist()]
    known = set(vocabulary)
    spellings = [_shape(word, known) + word[: -LONGEST_SUFFIX - 1 : -1] for word in (*words, *examples)]
    letters = np.array(spellings, dtype=f"U{LONGEST_SUFFIX + 1}").view(np.uint32).reshape(-1, LONGEST_SUFFIX + 1)

    guesses = np.tile(lexicon.sum(axis=0) / lexicon.sum(), (len(words), 1))
    # Words share a group while they agree in shape and in each further letter from the end.
    group = np.zeros(len(letters), dtype=np.int64)
    for letter in letters.T:
        distinct, group = np.unique(group << 32 | letter, return_inverse=True)
        counts = np.stack([np.bincount(group[len(words) :], share, len(distinct)) for share in shares.T], axis=1)
        evidence = counts[group[: len(words)]]
        guesses = (evidence + BACKOFF * guesses) / (evidence.sum(axis=1, keepdims=True) + BACKOFF)
    return guesses


def _shape(word: str, known: set[str]) -> str:
    """A letter for: a common word with a capital, all capitals, one capital, lower case, a number, anything else."""
    if word[:1].isupper():
        return "c" if word.lower() in known else "A" if word.isupper() else "C"
    return "a" if word[:1].isalpha() else "9" if word[:1].isdigit() else "."
