import shutil

import numpy as np
import pytest

from sharedtask import load_task
from sharedtask.problems import UsageError
from sharedtask.system import CHUNKS, VERBS, Sentence, Split
from sharedtask.systems.crf.copara import Copara, spelling
from sharedtask.testing import check_system

# Spelling cannot tell the unseen names apart: only a representation can.
PLACES, PEOPLE = [f"N{letter}" for letter in "aceg"], [f"N{letter}" for letter in "bdfh"]


def split_of(sentences, labelling=CHUNKS):
    return Split(sentences, kind="", labelling=labelling, language="", score=None, text=None)


@pytest.fixture
def sources(write):
    noise = np.random.default_rng(1).normal(0, 0.01, 8)
    rows = [(word, 1 + noise[at], -1) for at, word in enumerate(PLACES)]
    rows += [(word, -1, 1 + noise[at]) for at, word in enumerate(PEOPLE, 4)]
    pairs = [(word, "city") for word in PLACES] + [(word, "said") for word in PEOPLE]
    return {
        "brown": (str(write("sources/paths", "".join(f"{int(x > 0)}\t{word}\t1\n" for word, x, _ in rows))),),
        "vectors": str(write("sources/vectors", "".join(f"{word} {x} {y}\n" for word, x, y in rows))),
        "collocations": str(write("sources/pairs", "".join(f"{first} {second} 5\n" for first, second in pairs))),
    }


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("brown", {}),
        ("collocations", {}),
        ("vectors", {"binarise": True}),
        ("vectors", {"clusters": (2,)}),
        ("vectors", {"prototypes": 2}),
    ],
)
def test_each_representation_carries_over_to_unseen_words_after_its_file_is_gone(sources, tmp_path, source, options):
    options = {source: sources[source], **options}
    train = [Sentence([word], [tag]) for tag, words in (("B-LOC", PLACES), ("B-PER", PEOPLE)) for word in words[:3]]
    trained, loaded = Copara(**options), Copara(**options)
    trained.fit(split_of(train * 10), None)
    trained.save(tmp_path)
    shutil.rmtree(tmp_path / "sources")
    loaded.load(tmp_path)
    assert loaded.predict([Sentence(PLACES[3:]), Sentence(PEOPLE[3:])]) == [["B-LOC"], ["B-PER"]]


@pytest.mark.parametrize(
    ("word", "facts"),
    [
        ("Twitter", {"shape=ULLLLLL", "capitalised", "prefix=Twit", "suffix=tter"}),
        ("2002", {"four-digits", "all-digits"}),
        ("3/4", {"digits-and/", "has-symbol"}),
        ("EE.UU.", {"upper-and-period"}),
        ("A4", {"digits-and-letters"}),
    ],
)
def test_spelling(word, facts):
    assert facts <= set(spelling(word))
    assert facts.isdisjoint(spelling("casa"))


def test_keeps_the_contract():
    check_system("copara:collocations=train,iterations=3", "demo-ner")


def test_learns_the_demo():
    task, system = load_task("demo-ner"), Copara()
    system.fit(task.split("train"), None)
    assert task.split("dev").score(system.predict(task.split("dev", labelled=False))) > 60


def test_never_predicts_an_undecided_verb():
    system = Copara()
    system.fit(split_of([Sentence(["Ana", "vino"], ["n", "?"])] * 9, VERBS), None)
    assert system.predict([Sentence(["Ana", "vino"])]) == [["n", "v"]]


@pytest.mark.parametrize(
    "options", [{"vectors": "a.vec"}, {"clusters": (500,)}, {"vectors": "a.vec", "clusters": (0,)}]
)
def test_options_that_would_do_nothing_are_refused(options):
    with pytest.raises(UsageError):
        Copara(**options)


def test_a_penalty_is_refused_where_it_would_do_nothing():
    with pytest.raises(UsageError, match="algorithm=l2sgd"):
        Copara(l2=3).fit(split_of([Sentence(["Ana"], ["B-PER"])]), None)


@pytest.mark.parametrize("algorithm", ["l2sgd", "lbfgs"])
def test_a_heavy_penalty_keeps_a_rare_tag_from_being_learnt(algorithm):
    def tags_of_ana(**options):
        system = Copara(algorithm=algorithm, **options)
        system.fit(split_of([Sentence(["Ana"], ["B-PER"])] * 3 + [Sentence(["Aro"], ["O"])] * 30), None)
        return system.predict([Sentence(["Ana"])])

    assert tags_of_ana() == [["B-PER"]]
    assert tags_of_ana(l2=100) == [["O"]]


def test_a_model_saved_with_a_penalty_that_it_never_used_opens(tmp_path):
    trained, loaded = Copara(), Copara(algorithm="pa", l2=1.0)
    trained.fit(split_of([Sentence(["Ana", "vino"], ["B-PER", "O"])] * 9), None)
    trained.save(tmp_path)
    loaded.load(tmp_path)
    assert loaded.predict([Sentence(["Ana", "vino"])]) == [["B-PER", "O"]]
