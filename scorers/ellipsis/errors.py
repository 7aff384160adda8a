"""Why verbs are wrong."""

from collections import Counter

import numpy as np

from sharedtask.analysis import Findings, confusion
from sharedtask.columns import Coded
from sharedtask.corpus import Corpus
from sharedtask.counts import percent
from sharedtask.reports.tables import Cell, Table

from .scorer import CLASSES, NONE, Outcome
from .verbs import UNDECIDED

LENGTHS = ("1 to 10", "11 to 20", "21 to 30", "31 to 40", "41 to 50", "over 50")


def analyse(o: Outcome, gold: Corpus, train: Corpus | None) -> Findings:
    names = [CLASSES[kind] for kind in o.classes]
    decided = o.wanted != UNDECIDED
    letters = Counter(zip(o.wanted[decided].tobytes().decode(), o.answer[decided].tobytes().decode()))
    pairs = Counter({(CLASSES[row], CLASSES.get(column, "undetected")): n for (row, column), n in letters.items()})
    pairs.update(("spurious", CLASSES[kind]) for kind in o.given[o.spurious].tobytes().decode())
    tables = [confusion(pairs, [*names, "spurious"], [*names, "undetected"])]

    def by_bucket(title: str, heading: str, buckets: Coded) -> Table:
        verbs, right, undetected = (
            np.bincount(buckets.codes[decided & which], minlength=len(buckets.names))
            for which in (decided, o.answer == o.wanted, o.answer == ord(NONE))
        )
        columns = zip(buckets.names, verbs.tolist(), percent(right, verbs).tolist(), undetected.tolist())
        rows: list[list[Cell]] = [[*row] for row in columns if row[1]]
        return Table(title, [heading, "verbs", "accuracy", "undetected"], rows)

    if train is not None and train.words is not None and gold.words is not None:
        vocabulary = {word.lower() for word in train.words.coded().names}
        known = gold.words[o.gold.token].coded().map(lambda word: word.lower() in vocabulary, np.intp)
        tables.append(by_bucket("Verbs in the training vocabulary", "verb", Coded(["unseen", "seen"], known)))
    length = np.minimum((o.gold.tokens.lengths[o.gold.sentence] - 1) // 10, len(LENGTHS) - 1)
    tables.append(by_bucket("Sentence length", "tokens", Coded(LENGTHS, length)))

    kinds = {
        f"{CLASSES[row]} taken for {CLASSES[column]}": (o.wanted == ord(row)) & (o.answer == ord(column))
        for row in o.classes
        for column in o.classes.replace(row, "")
    } | {"undetected": decided & (o.answer == ord(NONE))}
    places = {kind: (o.gold.sentence[which], o.gold.position[which]) for kind, which in kinds.items()}
    return Findings(tables, places | {"spurious": (o.system.sentence[o.spurious], o.system.position[o.spurious])})
