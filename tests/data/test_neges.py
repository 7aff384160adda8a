from xml.etree.ElementTree import fromstring

import pytest

from sharedtask.data.neges.prepare import WANTED, prepare
from sharedtask.data.neges.reviews import review_columns
from sharedtask.problems import SharedTaskError


def cue(word):
    return f'<negexp><r wd="{word}"/></negexp>'


def structure(inner, value="neg"):
    return f'<neg_structure value="{value}"><scope>{inner}</scope></neg_structure>'


def cue_columns(sentence):
    text = review_columns("d", fromstring(f"<review><sentence>{sentence}</sentence></review>"))
    return [line.split("\t")[7:-1:3] for line in text.splitlines() if line]


def test_empty_sentences_and_what_is_inside_a_token_are_skipped():
    review = fromstring('<r><sentence/><sentence><n wd="Sol" lem="sol" pos="nc"><n wd="x"/></n></sentence></r>')
    assert review_columns("d", review) == "d\t1\t1\tSol\tsol\tnc\t-\t***\t\n\n"


def test_a_discontinuous_cue_is_one_group():
    assert cue_columns(structure(cue("no") + '<v wd="vi"/>' + cue("nada"))) == [["no"], ["-"], ["nada"]]


def test_a_structure_that_does_not_negate_has_no_group():
    assert cue_columns(structure(cue("no"), "noneg")) == [["***"]]
    assert cue_columns(structure(cue("sin") + structure(cue("no"), "noneg"))) == [["sin"], ["-"]]


def test_a_cue_that_starts_after_a_nested_negation_joins_it():
    assert cue_columns(structure(structure(cue("sin")) + cue("no"))) == [["-", "sin"], ["-", "no"]]


def test_only_the_test_reviews_are_wanted():
    assert WANTED.search("sfu.tar.xz/data/test/coches/8.xml")
    assert not WANTED.search("sfu.tar.xz/data/train/coches/8.xml")


def test_a_missing_domain_is_named():
    with pytest.raises(SharedTaskError, match=r"train_hoteles_task2\.txt"):
        prepare({"train/train_coches_task2.txt": b"x"})
