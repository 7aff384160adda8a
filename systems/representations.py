"""What unlabelled text says about a word, as facts for a CRF (Turian et al. 2010; Guo et al. 2014)."""

import hashlib
import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sharedtask.home import cache_folder, staged
from sharedtask.progress import log
from sharedtask.system import Sentence

from .brown import Paths, load_paths
from .features import Describe, each
from .vectors import Matrix, Vectors, load_vectors

DEPTHS = (4, 6, 10, 20)
SAMPLE = 100_000
"""How many rows of a large table of vectors are enough to fit to. Tables list their frequent words first."""
BATCH = 2048


@dataclass(frozen=True)
class Sources:
    """The tables of clusters and vectors that a model uses, and keeps a copy of."""

    brown: Sequence[Paths]
    vectors: Sequence[Vectors]

    @classmethod
    def named(cls, brown: Iterable[str], vectors: Iterable[str], width: int | None = None) -> "Sources":
        """Read what the user named, with the vectors reduced to a width if one is given."""
        paths = [load_paths(source) for source in brown]
        return cls(paths, [reduced(table, width) if width else table for table in map(load_vectors, vectors)])

    def save(self, folder: Path) -> None:
        (folder / "sources.json").write_text(json.dumps({"brown": self.brown, "vectors": len(self.vectors)}), "utf-8")
        for number, vectors in enumerate(self.vectors):
            vectors.save(folder / f"vectors-{number}")

    @classmethod
    def load(cls, folder: Path) -> "Sources":
        saved = json.loads((folder / "sources.json").read_bytes())
        return cls(saved["brown"], [Vectors.load(folder / f"vectors-{number}") for number in range(saved["vectors"])])


def brown_prefixes(paths: Paths) -> Describe:
    """A word's cluster at several depths of the tree. An unknown word is tried in other cases."""

    @cache
    def prefixes(path: str | None) -> list[str]:
        return [path.ljust(depth, "0")[:depth] for depth in DEPTHS] if path else ["unknown"]

    return each(lambda word: prefixes(paths.get(word) or paths.get(word.title()) or paths.get(word.lower())))


def binarised(vectors: Vectors, limits: Matrix) -> Describe:
    """The dimensions in which a word is beyond the `thresholds`."""
    above, below = ([f"{dimension}{sign}" for dimension in range(limits.shape[1])] for sign in "+-")

    def describe(words: Sequence[str]) -> Iterator[list[str]]:
        for vector in vectors.lookup(words):
            yield [above[at] for at in np.flatnonzero(vector >= limits[0])] + [
                below[at] for at in np.flatnonzero(vector <= limits[1])
            ]

    return describe


def thresholds(vectors: Vectors) -> Matrix:
    """[2, width]: the mean of each dimension's positive values, and of its negative ones."""

    def means(matrix: Matrix) -> Matrix:
        totals = [matrix.sum(axis=0, where=side) / np.maximum(side.sum(axis=0), 1) for side in (matrix > 0, matrix < 0)]
        return np.where(np.equal(totals, 0), [[np.inf], [-np.inf]], totals)

    return _derived(vectors, "thresholds", means)


def clustered(vectors: Vectors, centres: Matrix) -> Describe:
    """The nearest of the `centroids` to a word."""
    from sklearn.metrics import pairwise_distances_argmin

    def describe(words: Sequence[str]) -> Iterator[list[str]]:
        for batch in _directions(vectors, words):
            for vector, nearest in zip(batch, pairwise_distances_argmin(batch, centres)):
                yield [str(nearest)] if vector.any() else []

    return describe


def centroids(vectors: Vectors, clusters: int) -> Matrix:
    """[clusters, width]: k-means of the vectors' directions."""

    def k_means(matrix: Matrix) -> Matrix:
        from sklearn.cluster import MiniBatchKMeans

        sample = unit(matrix[:SAMPLE])
        k = min(clusters, len(sample))
        means = MiniBatchKMeans(k, init="random", n_init=1, max_iter=10, batch_size=4096, random_state=0)
        return np.asarray(means.fit(sample).cluster_centers_)

    return _derived(vectors, f"{clusters}-means", k_means)


def prototypical(vectors: Vectors, examples: Sequence[str], similarity: float) -> Describe:
    """The `prototypes` whose cosine with a word is at least `similarity`."""
    directions = unit(vectors.lookup(examples))

    def describe(words: Sequence[str]) -> Iterator[list[str]]:
        for batch in _directions(vectors, words):
            for cosines in batch @ directions.T:
                yield [examples[at] for at in np.flatnonzero(cosines >= similarity).tolist()]

    return describe


def prototypes(train: Sequence[Sentence], number: int) -> list[str]:
    """For each tag, the words with the highest normalised pointwise mutual information."""
    pairs = Counter(pair for sentence in train for pair in zip(sentence.tags, sentence.words))
    tags = Counter(tag for sentence in train for tag in sentence.tags)
    words = Counter(word for sentence in train for word in sentence.words)
    total = words.total()
    npmi: dict[str, Counter[str]] = defaultdict(Counter)
    for (tag, word), count in pairs.items():
        information = math.log(count * total / (tags[tag] * words[word]))
        npmi[tag][word] = information / math.log(total / count) if count < total else 1  # type: ignore[assignment]
    return list(dict.fromkeys(word for ranking in npmi.values() for word, _ in ranking.most_common(number)))


def collocated(partners: Mapping[str, list[str]]) -> Describe:
    return each(lambda word: partners.get(word, []))


def reduced(vectors: Vectors, width: int) -> Vectors:
    """The vectors along their principal components, the strongest first."""

    def project(matrix: Matrix) -> Matrix:
        from sklearn.decomposition import PCA

        sample = matrix[:: len(matrix) // SAMPLE + 1]
        components = PCA(min(width, *sample.shape), svd_solver="covariance_eigh").fit(sample)
        return np.asarray(components.transform(matrix))

    return Vectors(_derived(vectors, f"{width}-components", project), vectors.vocabulary)


def unit(matrix: Matrix) -> Matrix:
    """Each row at length 1, unless it is all zeros."""
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9))


def _directions(vectors: Vectors, words: Sequence[str]) -> Iterator[Matrix]:
    for start in range(0, len(words), BATCH):
        yield unit(vectors.lookup(words[start : start + BATCH]))


def _derived(vectors: Vectors, name: str, derive: Callable[[Matrix], Matrix]) -> Matrix:
    """Work something out from a matrix once, and keep it under the hash of the matrix."""
    matrix = np.ascontiguousarray(vectors.matrix)
    file = cache_folder("vectors") / f"{hashlib.sha256(matrix.data).hexdigest()[:24]}-{matrix.shape[1]}-{name}.npy"
    if not file.exists():
        log.info("Deriving %s from the vectors, once", name)
        with staged(file) as draft:
            np.save(draft, derive(matrix).astype(np.float32))
    return np.asarray(np.load(file))
