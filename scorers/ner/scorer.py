"""The `ner` scorer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sharedtask.columns import Ints, offsets_of
from sharedtask.corpus import Corpus
from sharedtask.counts import Counts, Figures, Numbers, Tally, Totals, f_score, percent, ratio, summed
from sharedtask.problems import Problem, Problems, counted, quoted, refusal
from sharedtask.reading.cells import Sheet
from sharedtask.reading.conllu import is_conllu, read_conllu, write_conllu
from sharedtask.reading.jsonl import is_jsonl, read_jsonl, write_jsonl
from sharedtask.reading.layout import Layout, Wanted, mostly
from sharedtask.reading.lines import is_all_tags, read_lines
from sharedtask.reading.tagged import read_tagged, write_tagged
from sharedtask.scorer import BadTag, Scorer, respell
from sharedtask.text import Text

from .chunks import SPARING, Chunks, Scheme
from .matching import Match, matches

if TYPE_CHECKING:
    from sharedtask.analysis import Findings, Segments
    from sharedtask.leaderboards import Leaderboard
    from sharedtask.reports.tables import Table
    from sharedtask.scoring import Score

TAG = re.compile(r"(?i)O|[BIELMSU](-.*)?", re.DOTALL)
MISJOINED = re.compile(r"(?i)([BIELMSU])[_.:](.+)")
BARE_LABELS = "Tags are O, or a prefix and a type like B-PER. For labels with no prefix, use --set raw=true (-r)."
DOUBT = 10
"""Chunks that start with `I`: a submission with more than this, and no sign of IOB2, is taken to be in IO or IOB1."""


@dataclass(frozen=True, kw_only=True)
class Ner(Scorer):
    """Precision, recall and F1 of chunks such as named entities, as conlleval counts them."""

    headline = ("precision", "recall")

    strict: bool = False
    """Drop the chunks that their scheme would not write so, instead of repairing them."""
    match: Match = "strict"
    scheme: Scheme | None = None
    gold_scheme: Scheme | None = None
    raw: bool = False
    """Labels have no prefix, and each token that is not outside is a chunk."""
    outside: str | None = None
    """One more tag that means `O`."""

    def chunks(self, gold: Corpus, submission: Corpus) -> tuple[Chunks, Chunks, Chunks, Chunks]:
        """The gold chunks and those found; then the ill-written ones of each, which a strict reading leaves out."""
        wanted, found = Chunks.of(gold.labelled, self.raw), Chunks.of(submission.labelled, self.raw)
        gold_scheme = self.gold_scheme or wanted.likely_scheme()
        scheme = self.scheme or found.likely_scheme(0 if gold_scheme in SPARING else DOUBT)
        good_gold, good_found = wanted.well_written(gold_scheme), found.well_written(scheme)
        read = (wanted[good_gold], found[good_found]) if self.strict else (wanted, found)
        return *read, wanted[~good_gold], found[~good_found]

    def count(self, gold: Corpus, submission: Corpus) -> Counts:
        wanted, found, ill_gold, ill_found = self.chunks(gold, submission)
        full, half = matches(wanted, found, self.match)
        code = {tag: code for code, tag in enumerate(gold.tags.names)}
        wrong = np.flatnonzero(gold.tags.codes != submission.tags.map(lambda tag: code.get(tag, -1), np.int16))
        counts: dict[str, Numbers | Tally] = {
            "tokens": gold.labelled.lengths,
            "wrong_tokens": Tally(gold.labelled.sentence_of(wrong)),
            "repairs": Tally(ill_found.sentence),
            "gold_repairs": Tally(ill_gold.sentence),
        }
        # A pair counts for the recall of its gold type and for the precision of its found type, which may differ.
        kinds = {"gold": wanted, "found": found, "correct": wanted[full[0]]}
        if self.match in ("exact", "partial"):
            kinds["precise"] = found[full[1]]
        if half is not None:
            kinds |= {"half_correct": wanted[half[0]], "half_precise": found[half[1]]}
        types = sorted({*wanted.types.used(), *found.types.used()})
        for kind, chunks in kinds.items():
            by_type = _sentences_by_type(chunks)
            counts[kind] = Tally(chunks.sentence)
            counts |= {f"{name}/{kind}": Tally(by_type.get(name, chunks.sentence[:0])) for name in types}
        return counts

    def figures(self, totals: Totals) -> Figures:
        def prf(total: Any) -> tuple[Numbers, Numbers, Numbers]:
            recalled = total("correct")
            precise = total("precise") if "precise" in totals else recalled
            if "half_correct" in totals:
                recalled, precise = recalled + total("half_correct") / 2, precise + total("half_precise") / 2
            precision, recall = percent(precise, total("found")), percent(recalled, total("gold"))
            return precision, recall, f_score(precision, recall)

        names = ("precision", "recall", "f1")
        yield from zip(names, prf(totals.__getitem__))
        yield "accuracy", percent(totals["tokens"] - totals["wrong_tokens"], totals["tokens"])

        types = sorted(name.removesuffix("/gold") for name in totals if name.endswith("/gold"))

        def by_type(kind: str) -> Numbers:  # [types, ...]
            return np.array([totals[f"{name}/{kind}"] for name in types]).reshape(-1, *totals["gold"].shape)

        each, support, found = prf(by_type), by_type("gold"), by_type("found")
        for mean, weights in ("macro", support + found > 0), ("weighted", support):
            for name, values in zip(names, each):
                yield f"{mean}_{name}", ratio((values * weights).sum(0), weights.sum(0))
        yield from ((name, totals[name]) for name in ("tokens", "gold", "found", "correct", "repairs"))
        for index, kind in enumerate(types):
            columns = zip((*names, "gold", "found"), (*each, support, found))
            yield from ((f"{kind}/{name}", values[index]) for name, values in columns)

    # Reading and writing

    def is_tag(self, cell: str) -> bool:
        if self.raw:
            return cell in ("O", self.outside) or super().is_tag(cell)
        return bool(cell == self.outside or TAG.fullmatch(cell.strip()) or MISJOINED.fullmatch(cell))

    def read(self, text: Text, problems: Problems, wanted: Wanted) -> Corpus:
        if is_jsonl(text):
            return read_jsonl(text, problems, wanted)
        if is_conllu(text):
            return read_conllu(text, self.is_tag, problems, wanted)
        sheet = Sheet.of(text, problems)
        layout = Layout.of(sheet.sample, self.is_tag, wanted, pos=self.pos)
        if (
            not self.raw
            and not mostly(len(row) == layout.width <= 2 for row in sheet.sample)
            and is_all_tags(sheet, self.is_tag)
        ):
            corpus = read_lines(sheet, self.is_tag, problems)
            return replace(corpus.take(np.flatnonzero(corpus.tokens.lengths)), layout="columns")
        return read_tagged(sheet, layout, self.is_tag, problems, BARE_LABELS)

    def split_off_gold(self, text: Text, problems: Problems) -> Corpus | None:
        if is_jsonl(text) or is_conllu(text):
            return None
        sheet = Sheet.of(text, problems)
        layout = Layout.of(sheet.sample, self.is_tag, self.wanted(gold=False), with_gold=True)
        if "tag" in layout.columns and "gold" not in layout.columns:
            fix = "Name the gold file with --gold, or put the gold tag before the predicted one."
            raise refusal("no-gold", "there is only one column of tags", text.name, fix=fix)
        return read_tagged(sheet, layout, self.is_tag, problems, BARE_LABELS)

    def check(self, corpus: Corpus, test: Corpus | None, problems: Problems) -> Corpus:
        if self.outside is not None:
            corpus = corpus.with_tags(corpus.tags.rename(lambda tag: "O" if tag == self.outside else tag))
        return respell(corpus, self._spelling, problems)

    def _spelling(self, tag: str) -> str:
        if self.raw:
            return self.declared(tag) if self.labels and tag != "O" else tag
        if not TAG.fullmatch(tag := tag.strip()):
            misjoined = MISJOINED.fullmatch(tag)
            fix = f"Write {quoted(f'{misjoined[1].upper()}-{misjoined[2]}')}." if misjoined else BARE_LABELS
            raise BadTag(f"{quoted(tag)} is not a tag", "Write the letter O." if tag == "0" else fix)
        prefix = tag[0].upper()
        return (
            f"{prefix}-{self.declared(tag[2:])}".removesuffix("-")
            if self.labels and prefix != "O"
            else prefix + tag[1:]
        )

    def reconcile(self, gold: Corpus, submission: Corpus, problems: Problems) -> Corpus:
        """Where no labels are declared, a type that gold has only in another letter case is gold's."""
        cut = 0 if self.raw else 2
        known = {tag[cut:] for tag in gold.tags.names}
        by_case = {name.lower(): name for name in sorted(known)}
        return respell(
            submission,
            lambda tag: tag if tag[cut:] in known else tag[:cut] + by_case.get(tag[cut:].lower(), tag[cut:]),
            problems,
        )

    def tag_lists(self, corpus: Corpus, scheme: Scheme = "iob2") -> Sequence[Sequence[str]]:
        if self.raw:
            return corpus.tag_lists()
        return corpus.labelled.lists(Chunks.of(corpus.labelled).tags(scheme, len(corpus.tags)))

    def write(self, corpus: Corpus, labels: Sequence[Sequence[Any]] | None) -> str:
        if corpus.layout == "conllu":
            return write_conllu(corpus, labels, self.column)
        return write_jsonl(corpus, labels) if corpus.layout == "jsonl" else write_tagged(corpus, labels)

    def label_set(self, corpus: Corpus) -> list[str]:
        return sorted(Chunks.of(corpus.labelled, self.raw).types.used())

    # Reporting

    def remarks(self, gold: Corpus, submission: Corpus, counts: Counts) -> Iterator[Problem]:
        repairs = [summed(counts[kind], None).item() for kind in ("gold_repairs", "repairs")]
        if repairs[1] or (self.strict and repairs[0]):
            _, _, ill_gold, ill_found = self.chunks(gold, submission)
            if len(ill_found):
                yield self._remark(submission, ill_found, "chunk", "scheme")
            if self.strict and len(ill_gold):
                yield self._remark(gold, ill_gold, "gold chunk", "gold_scheme")

    def _remark(self, corpus: Corpus, ill: Chunks, noun: str, option: str) -> Problem:
        tags = " ".join(corpus.tags[ill.start[0] : ill.end[0] + 1].tolist())
        what = f"{counted(len(ill), noun)} not properly opened or closed, such as {quoted(tags)}"
        place = corpus.place_of_label(int(ill.start[0]))
        if not self.strict:
            return Problem("repair", "note", f"repaired {what}", *place)
        return Problem(
            "repair", "warning", f"dropped {what}", *place, f"If the scheme is misjudged, use --set {option}=NAME."
        )

    def details(self, score: "Score") -> "list[Table]":
        from .reports import by_type

        return [by_type(score)]

    def official(self, result: "Score | Leaderboard") -> "list[Table] | str":
        from .reports import official

        return official(result)

    def segments(self, corpus: Corpus) -> "list[Segments]":
        from .errors import segments

        return segments(corpus, Chunks.of(corpus.labelled, self.raw))

    def analyse(self, gold: Corpus, submission: Corpus, train: Corpus | None) -> "Findings":
        from .errors import analyse

        wanted, found, _, _ = self.chunks(gold, submission)
        return analyse(gold, wanted, found, None if train is None else (train, Chunks.of(train.labelled, self.raw)))


def _sentences_by_type(chunks: Chunks) -> dict[str, Ints]:
    sentences = chunks.sentence[chunks.types.codes.argsort(kind="stable")]
    offsets = offsets_of(np.bincount(chunks.types.codes, minlength=len(chunks.types.names))).tolist()
    return {name: sentences[start:end] for name, start, end in zip(chunks.types.names, offsets, offsets[1:])}
