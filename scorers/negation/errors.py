"""Why cues are wrong. Cues pair by the corrected rules here, so that the order of columns explains nothing."""

from collections import Counter
from itertools import pairwise

import numpy as np

from sharedtask.analysis import Findings, Segments, by_bucket, confusion
from sharedtask.columns import Bools, Coded, Ints
from sharedtask.corpus import Corpus
from sharedtask.reports.tables import Cell, Table

from .counting import pair_cues
from .files import CUE, negations
from .groups import Groups

SHAPES = ("simple", "multiword", "discontinuous", "affixal")
MOST_LISTED = 10


def analyse(gold: Corpus, submission: Corpus) -> Findings:
    cues = pair_cues(gold, submission, corrected=True, neges=False)
    recalled = cues.equal(CUE)
    precise = cues.of_system(recalled)
    (wanted, wanted_shapes, wanted_at), (found, found_shapes, found_at) = (
        _describe(cues.gold, gold),
        _describe(cues.system, gold),
    )

    partner_shapes = np.append(found_shapes.codes, len(SHAPES))[cues.partner]
    pairs = Counter(zip(wanted_shapes.tolist(), Coded((*SHAPES, "missed"), partner_shapes).tolist()))
    pairs.update(("invented", shape) for shape in found_shapes[cues.left_over].tolist())
    tables = [
        by_bucket("Kinds of cue", "cue", wanted_shapes, recalled, found_shapes, precise),
        confusion(pairs, [*SHAPES, "invented"], [*SHAPES, "missed"]),
        _most_often("Cues most often missed", wanted, ~recalled, "in gold"),
        _most_often("Cues most often invented", found, ~precise, "predicted"),
    ]
    partly = cues.paired & ~recalled
    places = {
        "missed": (cues.gold.sentence[~cues.paired], wanted_at[~cues.paired]),
        "partly found": (cues.gold.sentence[partly], wanted_at[partly]),
        "invented": (cues.system.sentence[cues.left_over], found_at[cues.left_over]),
    }
    return Findings(tables, places)


def _describe(groups: Groups, corpus: Corpus) -> tuple[Coded, Coded, Ints]:
    """Each cue's text, its shape and its position in the sentence."""
    assert corpus.words is not None
    members = np.flatnonzero(groups.role == CUE)
    tokens = groups.token[members]
    cues: list[list[tuple[int, str, str]]] = [[] for _ in range(len(groups))]
    for group, *member in zip(
        groups.group[members].tolist(), tokens.tolist(), groups.text[members].tolist(), corpus.words[tokens].tolist()
    ):
        cues[group].append((member[0], member[1].lower(), member[2].lower()))
    texts, shapes = [], []
    for cue in cues:
        gaps = [after[0] - before[0] > 1 for before, after in pairwise(cue)]
        texts.append(cue[0][1] + "".join((" … " if gap else " ") + member[1] for gap, member in zip(gaps, cue[1:])))
        is_affix = any(text != word and text in word for _, text, word in cue)
        shapes.append(3 if is_affix else 2 if any(gaps) else 1 if gaps or "_" in texts[-1] else 0)
    first = np.array([cue[0][0] for cue in cues], np.intp) - corpus.tokens.offsets[groups.sentence]
    return Coded.of(texts), Coded(SHAPES, np.array(shapes, np.intp)), first


def _most_often(title: str, cues: Coded, wrong: Bools, total: str) -> Table:
    totals = Counter(cues.tolist())
    rows: list[list[Cell]] = [
        [cue, n, totals[cue]] for cue, n in Counter(cues[wrong].tolist()).most_common(MOST_LISTED)
    ]
    return Table(title, ["cue", "times", total], rows)


def segments(corpus: Corpus) -> list[Segments]:
    """Cues are numbered in their sentence, which shows the parts of a discontinuous one."""
    marked = []
    for words, groups in zip(corpus.column("word"), negations(corpus)):
        labels: list[list[str]] = [[] for _ in words]
        for number, cue in enumerate((group.cue for group in groups if group.cue), 1):
            for position, text in cue.items():
                labels[position].append(f"cue{number}" + ("" if text == words[position] else f":{text}"))
        marked.append([(word, ",".join(label)) for word, label in zip(words, labels)])
    return marked
