"""A sharedtask plug-in: sentence classification, in files with `text<TAB>label` on each line."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from sharedtask import Corpus, Problem, Scorer, Split
from sharedtask.columns import Ints
from sharedtask.counts import Counts, Figures, Totals, percent
from sharedtask.problems import Problems
from sharedtask.reading.layout import Wanted
from sharedtask.text import Text


class SentenceScorer(Scorer):
    """The accuracy of one label for each sentence."""

    ranking = ("accuracy",)

    def count(self, gold: Corpus, submission: Corpus) -> Counts:
        right = np.array(gold.tags.tolist()) == np.array(submission.tags.tolist())
        return {"right": right, "sentences": np.ones(len(gold), int)}

    def figures(self, totals: Totals) -> Figures:
        yield "accuracy", percent(totals["right"], totals["sentences"])

    # The rest is needed only because the format is not a tag on each token.

    def read(self, text: Text, problems: Problems, wanted: Wanted) -> Corpus:
        rows = {n: line.strip().partition("\t") for n, line in enumerate(text.lines(), 1) if line.strip()}
        words, labels = [row[0].split() for row in rows.values()], [[row[2]] for row in rows.values()]
        missing = [n for n, row in rows.items() if not row[2]]
        for line in missing:
            problems.add(Problem("unlabelled", "error", "there is no label", text.name, line, "Add a tab and a label."))
        return Corpus.of(None if missing else labels, words, file=text.name, lines=[*rows])

    def write(self, corpus: Corpus, labels: Sequence[Sequence[str]] | None) -> str:
        rows = zip(corpus.column("word"), labels or [()] * len(corpus))
        return "".join("\t".join([" ".join(words), *label]) + "\n" for words, label in rows)

    def tags_wanted(self, corpus: Corpus) -> Ints:
        return np.ones(len(corpus), int)


class WordVotes:
    """Each word votes for the labels that it was seen with."""

    baseline = True
    scorers = ("sentences",)

    def fit(self, train: Split, dev: Split | None) -> None:
        self.prior = Counter(sentence.tags[0] for sentence in train)
        self.votes: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in train:
            for word in sentence.words:
                self.votes[word.lower()].update(sentence.tags)

    def predict(self, unlabelled: Split) -> list[list[str]]:
        tallies = (sum((self.votes[word.lower()] for word in s.words), Counter[str]()) for s in unlabelled)
        return [[(tally or self.prior).most_common(1)[0][0]] for tally in tallies]
