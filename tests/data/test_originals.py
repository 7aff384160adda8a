"""The tasks whose files are taken as they are."""

import pytest

from sharedtask.data.conll2002_es import prepare as spanish
from sharedtask.data.conll2002_nl import prepare as dutch
from sharedtask.data.sem2012 import prepare as sem2012
from sharedtask.problems import SharedTaskError

TWO_COLUMNS = "La O\nCoruña B-LOC\nganó O\n"
THREE_COLUMNS = "La DA O\nCoruña NC B-LOC\nganó VMI O\n"


def release(folder, raw):
    return {f"{folder}/esp.{suffix}": raw for suffix in ("train", "testa", "testb")}


def test_the_organisers_latin_1_is_reencoded():
    prepared = spanish.prepare(release("ner/data", TWO_COLUMNS.encode("latin-1")))
    assert prepared == dict.fromkeys(["train.txt", "dev.txt", "test.txt"], TWO_COLUMNS)


@pytest.mark.parametrize("folders", [("a", "b"), ("b", "a")])
def test_of_two_releases_the_fuller_is_taken(folders):
    files = release(folders[0], TWO_COLUMNS.encode()) | release(folders[1], THREE_COLUMNS.encode())
    assert set(spanish.prepare(files).values()) == {THREE_COLUMNS}


def test_missing_and_empty_files_are_named():
    with pytest.raises(SharedTaskError, match=r"missing or empty: esp\.testa, esp\.testb$"):
        spanish.prepare({"esp.train": b"a O\n", "esp.testa": b""})


@pytest.mark.parametrize(
    ("task", "path", "wanted"),
    [
        (spanish, "esp.train", True),
        (spanish, "corpora/conll2002.zip/conll2002/esp.testb", True),
        (spanish, "conll2002/ned.testb", False),
        (spanish, "__MACOSX/._esp.train", False),
        (dutch, "ner/data/ned.train", True),
        (dutch, "ner/data/OldFiles/ned.train", False),
        (sem2012, "x/SEM-2012-SharedTask-CD-SCO-test-circle-GOLD.txt", True),
        (sem2012, "x/SEM-2012-SharedTask-CD-SCO-test-circle.txt", False),
    ],
)
def test_only_the_corpus_files_are_wanted(task, path, wanted):
    assert bool(task.WANTED.search(path)) == wanted
