"""A submission's files: which of them count, and in what order."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import TypeAlias

import numpy as np

from ..columns import Coded, Ints, Ragged
from ..corpus import Corpus
from ..limits import Limit
from ..problems import Problem, Problems, Refused, quoted, refusal
from ..text import ENCODINGS, Text
from .archives import File, walk

Source: TypeAlias = str | os.PathLike[str] | File
Reader: TypeAlias = Callable[[Text, Problems], Corpus]

PAPERWORK = re.compile(
    r"(^|/)(readme|leeme|léeme|licen[cs]e|metadata)[^/]*$|(^|/)run\.json$"
    r"|\.(md|rst|pdf|docx?|odt|rtf|xlsx|ods|html?|tex|py|ipynb|sh|ya?ml|toml|cfg|ini|log|png|jpe?g)$",
    re.IGNORECASE,
)
NOT_A_SUBMISSION = {"binary", "empty", "unlabelled"}


def name_of(source: Source) -> str:
    return source.name if isinstance(source, File) else os.fspath(source)


def read_files(sources: Sequence[Source], read: Reader, problems: Problems, *, labelled: bool = True) -> list[Corpus]:
    """A corpus for each file. Beside labelled files, those that hold no labels at all are passed over."""
    parts: list[Corpus] = []
    passed: list[tuple[str, Corpus | None, Problems]] = []
    for file in (file for source in sources for file in walk(source, lambda name: not PAPERWORK.search(name))):
        found = Problems()
        corpus = _read_file(file, read, found)
        if NOT_A_SUBMISSION.intersection(problem.code for problem in found):
            passed.append((file.name, corpus, found))
            continue
        problems.merge(found)
        if corpus is None:
            problems.check()
        else:
            parts.append(corpus)
    if parts:
        for name, _, _ in passed:
            problems.add(Problem("passed-over", "note", "passed over, as it holds no labels", name))
        return parts
    if not labelled and (parts := [corpus for _, corpus, _ in passed if corpus is not None]):
        return parts
    for _, _, found in passed:
        causes = [problem for problem in found if problem.code in NOT_A_SUBMISSION]
        problems.add(causes[0])
    problems.check()
    raise refusal("empty", "there is no file to read", name_of(sources[0]))


def _read_file(file: File, read: Reader, problems: Problems) -> Corpus | None:
    try:
        text = Text.of(file.data, file.name)
        if text.encoding != "utf_8":
            problems.add(Problem("encoding", "note", f"read as {ENCODINGS[text.encoding]}", file.name))
        corpus = read(text, problems)
        check_size(corpus)
    except Refused as refused:
        for problem in [problem for problem in refused.problems if problem not in [*problems]]:
            problems.add(problem)
        return None
    return corpus


def check_size(corpus: Corpus) -> None:
    if not len(corpus):
        raise refusal("empty", "there are no tokens", corpus.files.names[0])
    lengths = corpus.tokens.lengths
    if lengths.max() > Limit.SENTENCE.most:
        raise Limit.SENTENCE.exceeded(*corpus.place(int(lengths.argmax())))


def groups_of(corpus: Corpus, groups: Sequence[str]) -> Coded:
    """Each sentence's group: the one that starts its document's name, or else is in its file's; or the empty name."""
    by_length = sorted(groups, key=len, reverse=True)

    def first(names: Coded, matches: Callable[[str, str], bool]) -> Coded:
        return names.rename(lambda name: next((group for group in by_length if matches(name, group)), ""))

    if corpus.documents is not None and "" not in (found := first(corpus.documents, str.startswith)).used():
        return found
    return first(corpus.files, lambda name, group: group in PurePosixPath(name).name)


def arrange(files: Sequence[Corpus], test: Corpus, parts: Coded, problems: Problems) -> Corpus:
    """Join a submission's files in the order of `test`, whose sentences fall into `parts`: its groups or its files.

    A sentence's part is known from its document's name. Where files name no documents, each file is one part.
    """
    submission = Corpus.join(files)
    names = parts.used()
    if len(names) == 1 and len(files) == 1:
        return submission
    part = _by_document(submission, test, parts)
    if part is None and len(files) == 1:
        return submission
    if part is None:
        part = np.repeat([_by_content(file, test, parts) for file in files], [len(file) for file in files])
    file_of = np.repeat(np.arange(len(files)), [len(file) for file in files])
    for code in np.unique(parts.codes).tolist():
        holders = [files[index].files.at(0) for index in np.unique(file_of[part == code])]
        what = quoted(PurePosixPath(parts.names[code]).name) if len(names) > 1 else "the test set"
        if not holders:
            problems.add(Problem("missing-part", "error", f"there is nothing for {what}", fix="Add its sentences."))
        elif len(holders) > 1 and np.count_nonzero(part == code) != np.count_nonzero(parts.codes == code):
            message = f"more than one file could be the submission for {what}: {', '.join(holders[:5])}"
            problems.add(Problem("two-candidates", "error", message, fix="Keep only one."))
    order = np.argsort(part, kind="stable")
    if len(order) == len(test):  # The parts of the test set may be interleaved.
        order[np.argsort(parts.codes, kind="stable")] = order.copy()
    return submission if np.array_equal(order, np.arange(len(order))) else submission.take(order)


def _by_document(submission: Corpus, test: Corpus, parts: Coded) -> Ints | None:
    if submission.documents is None or test.documents is None:
        return None
    codes, firsts = np.unique(test.documents.codes, return_index=True)
    part_of = {test.documents.names[code]: part for code, part in zip(codes.tolist(), parts.codes[firsts].tolist())}
    if not part_of.keys() >= {*submission.documents.used()}:
        return None
    return submission.documents.map(lambda name: part_of.get(name, 0), np.intp)


def _by_content(file: Corpus, test: Corpus, parts: Coded) -> int:
    """The part that a file looks most like: by its first words, then its name, then its size."""

    def likeness(code: int) -> tuple[int, bool, bool]:
        sentences = np.flatnonzero(parts.codes == code)
        ours, theirs = file.take(np.arange(1)), test.take(sentences[:1])
        agreeing = sum(map(str.__eq__, ours.column("word")[0], theirs.column("word")[0]))
        named = PurePosixPath(parts.names[code]).stem in PurePosixPath(file.files.at(0)).name
        return agreeing, named, np.array_equal(file.tokens.lengths, test.tokens.lengths[sentences])

    return int(max(np.unique(parts.codes).tolist(), key=likeness))


def read_one(source: Source) -> Text:
    """The only file of a source."""
    files = [*islice(walk(source, lambda name: not PAPERWORK.search(name)), 2)]
    if len(files) != 1:
        raise refusal("two-candidates", "there is more than one file" if files else "there is no file", name_of(source))
    return Text.of(files[0].data, files[0].name)


def split_gold(corpus: Corpus) -> tuple[Corpus, Corpus]:
    """The gold and the submission in a file that has a column of each."""
    labels = corpus.labelled
    gold, submission = (
        replace(corpus, labels=Ragged(labels.offsets, {"tag": labels.items[n]})) for n in ("gold", "tag")
    )
    return gold, submission
