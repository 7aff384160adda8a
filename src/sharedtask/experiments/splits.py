"""A task's splits as systems see them, and their predictions as submission files."""

import shutil
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from ..gold import Gold
from ..problems import SharedTaskError
from ..reading.archives import File, walk
from ..scoring import score_against
from ..system import Predictions, Split
from ..task import FILE, Task, task_toml


def load_split(task: Task, name: str, labelled: bool = True) -> Split:
    gold = Gold.load(task, name, labelled=labelled)
    return split_of(gold if labelled else without_labels(gold))


def without_labels(gold: Gold) -> Gold:
    """With no way back to them: the words are copied out of the file, whose bytes also hold the labels."""
    return replace(gold, corpus=gold.corpus.unlabelled().compact())


def split_of(gold: Gold) -> Split:
    scorer, corpus = gold.scorer, gold.corpus

    def score(predictions: Predictions) -> float:
        if corpus.labels is None:
            raise SharedTaskError("this split has no labels to score against")
        file = (
            predictions if isinstance(predictions, Path) else File("predictions", text_of(gold, predictions).encode())
        )
        return score_against(gold, file, "predictions").score

    def text() -> str:
        return scorer.write(corpus, None if corpus.labels is None else scorer.labels_of(corpus))

    return Split(scorer.sentences(corpus), kind=gold.task.scorer, language=gold.task.language, score=score, text=text)


def text_of(gold: Gold, predictions: Any) -> str:
    return "".join(files_of(gold, predictions).values())


def files_of(gold: Gold, predictions: Sequence[Sequence[Any]] | None) -> dict[str, str]:
    """The split with these labels, or with none, as the text of each of its files."""
    corpus, files = gold.corpus, {}
    if predictions is not None:
        predictions = [[*labels] for labels in predictions]
        if len(predictions) != len(corpus):
            raise SharedTaskError(f"the system labelled {len(predictions):,} sentences of {len(corpus):,}")
        gold.scorer.check_predictions(corpus, predictions)
    for code, name in enumerate(corpus.files.names):
        sentences = np.flatnonzero(corpus.files.codes == code)
        labels = None if predictions is None else [predictions[index] for index in sentences.tolist()]
        files[name] = gold.scorer.write(corpus.take(sentences), labels)
    return files


def write_files(files: Iterable[tuple[str, bytes]], folder: Path) -> list[str]:
    """Write files side by side, whatever folders their names have. Returns the names that they took."""
    folder.mkdir(parents=True, exist_ok=True)
    names: list[str] = []
    for name, data in files:
        name = PurePath(name).name
        names.append(f"{len(names)}-{name}" if name in names else name)
        (folder / names[-1]).write_bytes(data)
    return names


def write_submission(gold: Gold, predictions: Predictions, folder: Path) -> None:
    if predictions is None:
        raise SharedTaskError("`predict` returned nothing: it must return a list of tags for each sentence")
    if not isinstance(predictions, Path):
        write_files(((name, text.encode()) for name, text in files_of(gold, predictions).items()), folder)
    elif predictions.is_dir():
        shutil.copytree(predictions, folder)
    else:
        folder.mkdir()
        shutil.copyfile(predictions, folder / predictions.name)


def copy_task(task: Task, folder: Path, labelled: Collection[str], unlabelled: Collection[str] = ()) -> Task:
    """Write a task that carries the files of these splits."""
    splits = {}
    for split in (split for split in task.splits if split in labelled or split in unlabelled):
        if split in labelled:
            files = [(file.name, file.data) for path in task.files(split) for file in walk(path)]
        else:
            test = Gold.load(task, split, labelled=False)
            # Gold that has no words is known by its lengths alone, which a blank submission keeps.
            texts = files_of(test, test.scorer.blank(test.corpus) if test.corpus.words is None else None)
            files = [(name, text.encode()) for name, text in texts.items()]
        splits[split] = [Path(split, name) for name in write_files(files, folder / split)]
    copy = replace(task, splits=splits, folder=folder, package="")
    (folder / FILE).write_text(task_toml(copy), "utf-8")
    return copy
