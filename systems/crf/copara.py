"""Copara's (2017) entity tagger: a CRF over spelling features, with word representations to choose from."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from sharedtask.problems import UsageError
from sharedtask.system import Split

from ..representations import derived
from ..representations.bigrams import count_bigrams
from ..representations.collocations import find_collocations, partners_of, read_collocations
from ..representations.sources import Sources
from . import representation_features as facts
from .features import affixes, around, bags, each, ngrams, pos, shape, shapes, window, words
from .tagger import Algorithm, Tagger, Training

WINDOW = around(2)
PAIRS = range(-2, 2)
ITERATIONS = {"pa": 10, "l2sgd": 20, "lbfgs": 100}


def spelling(word: str) -> list[str]:
    """The supervised features of section 4.2."""
    kinds = set(shape(word))
    symbols = kinds - set("ULD")
    flags = {
        "capitalised": word[:1].isupper(),
        "all-upper": kinds == {"U"},
        "all-lower": kinds == {"L"},
        "all-digits": kinds == {"D"},
        "all-symbols": kinds == symbols,
        "alphanumeric": not symbols,
        "two-digits": shape(word) == "DD",
        "four-digits": shape(word) == "DDDD",
        "digits-and-letters": "D" in kinds and not symbols and len(kinds) > 1,
        **{f"digits-and{mark}": kinds == {"D", mark} for mark in "-/,."},
        "upper-and-period": kinds >= {"U", "."},
        "has-upper": "U" in kinds,
        "has-lower": "L" in kinds,
        "has-digit": "D" in kinds,
        "has-symbol": bool(symbols),
    }
    named = [f"word={word}", f"lower={word.lower()}", f"shape={shape(word)}", *affixes(word, 4, 4)]
    return named + [flag for flag, holds in flags.items() if holds]


@dataclass
class Copara:
    """Copara's CRF: the spelling of each word and its neighbours, plus any word representations."""

    brown: tuple[str, ...] = ()
    """Brown clusters: languages or files."""
    vectors: str | None = None
    """The word vectors behind `binarise`, `clusters` and `prototypes`."""
    binarise: bool = False
    """Use a vector's strongest dimensions as features."""
    clusters: tuple[int, ...] = ()
    """The sizes of k-means clusterings of the vectors."""
    prototypes: int = 0
    """So many typical words for each tag, to compare words with."""
    similarity: float = 0.5
    """The cosine from which a word is like a prototype."""
    collocations: str | None = None
    """A file of word pairs, or `train`."""
    pos: bool = True
    """Use parts of speech. Such a model cannot label plain text."""
    bag: int = 4
    """How far the bag of words reaches on each side."""
    algorithm: Algorithm = "pa"
    """CRFsuite's method of training."""
    iterations: int | None = None
    """Passes of training, if not the usual number for the algorithm."""
    l2: float | None = None
    """The penalty on large weights, for `l2sgd` and `lbfgs`."""
    seed: int = 1
    """The seed of the training."""

    for_plain_text: ClassVar = {"pos": False}

    def __post_init__(self) -> None:
        if bool(self.vectors) != bool(self.binarise or self.clusters or self.prototypes):
            raise UsageError("copara: `vectors` goes with at least one of `binarise`, `clusters` and `prototypes`")
        if min(self.prototypes, self.bag) < 0 or min(self.clusters, default=1) < 1:
            raise UsageError("copara: `clusters`, `prototypes` and `bag` must be positive")
        iterations = ITERATIONS[self.algorithm] if self.iterations is None else self.iterations
        l2 = Training.l2 if self.l2 is None else self.l2
        self._training = Training(self.algorithm, iterations, self.seed, l2)

    def fit(self, train: Split, dev: Split | None) -> None:
        # Refused only in training, since a saved model may name an `l2` that it never used.
        if self.algorithm == "pa" and self.l2 is not None:
            raise UsageError("copara: `pa` has no `l2`. Add algorithm=l2sgd or algorithm=lbfgs")
        self._sources = Sources.named(self.brown, [self.vectors] if self.vectors else [])
        self._arrays = {}
        for vectors in self._sources.vectors:
            self._arrays = {f"{k}-means": derived.centroids(vectors, k) for k in self.clusters}
            if self.binarise:
                self._arrays["thresholds"] = derived.thresholds(vectors)
        self._has_pos = self.pos and any(sentence.pos for sentence in train)
        self._prototypes = facts.prototypes(train, self.prototypes)
        self._partners = self._collocated(train)
        self._tagger = self._assemble()
        tags = [train.labelling.decided(sentence.tags) for sentence in train]
        self._tagger.fit(train, tags, self._training)

    def predict(self, unlabelled: Split) -> list[list[str]]:
        return self._tagger.predict(unlabelled)

    def save(self, folder: Path) -> None:
        learnt = [self._has_pos, self._prototypes, self._partners]
        (folder / "features.json").write_text(json.dumps(learnt), "utf-8")
        for name, array in self._arrays.items():
            np.save(folder / f"derived-{name}.npy", array)
        self._sources.save(folder)
        self._tagger.save(folder / "tagger.crfsuite")

    def load(self, folder: Path) -> None:
        self._has_pos, self._prototypes, self._partners = json.loads((folder / "features.json").read_bytes())
        self._arrays = {file.stem.removeprefix("derived-"): np.load(file) for file in folder.glob("derived-*.npy")}
        self._sources = Sources.load(folder)
        self._tagger = self._assemble()
        self._tagger.load(folder / "tagger.crfsuite")

    def _collocated(self, train: Split) -> dict[str, list[str]]:
        if self.collocations == "train":
            bigrams = count_bigrams([sentence.words for sentence in train], size=100_000, min_count=3)
            return partners_of(find_collocations(bigrams, min_count=3))
        return partners_of(read_collocations(self.collocations)) if self.collocations else {}

    def _assemble(self) -> Tagger:
        features = [
            window("spelling", each(spelling), WINDOW),
            ngrams("words", words, 2, PAIRS),
            bags(self.bag),
            ngrams("shapes", shapes, 1, WINDOW),
            ngrams("shapes", shapes, 2, PAIRS),
        ]
        if self._has_pos:
            features += [ngrams("pos", pos, 1, WINDOW), ngrams("pos", pos, 2, PAIRS)]
        for number, paths in enumerate(self._sources.brown):
            features.append(window(f"brown{number}", facts.brown_prefixes(paths), WINDOW))
        for vectors in self._sources.vectors:
            if self.binarise:
                features.append(window("binarised", facts.binarised(vectors, self._arrays["thresholds"]), [0]))
            for name in (f"{k}-means" for k in self.clusters):
                features.append(window(name, facts.clustered(vectors, self._arrays[name]), WINDOW))
            if self.prototypes:
                similar = facts.prototypical(vectors, self._prototypes, self.similarity)
                features.append(window("prototypes", similar, WINDOW))
        if self.collocations:
            features.append(window("collocations", facts.collocated(self._partners), [0]))
        return Tagger(*features)
