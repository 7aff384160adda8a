import pytest

from sharedtask.baselines.hmm import Hmm
from sharedtask.problems import SharedTaskError


def test_the_tag_two_words_back_decides(split, tagged):
    train = split("pos", *["a/A m/M x/P", "b/B m/M x/Q"] * 5)
    assert [tagged(Hmm(), train, text) for text in ("a m x", "b m x")] == ["A M P", "B M Q"]


@pytest.mark.parametrize(("unknown_words", "expected"), [(True, "ADV"), (False, "NOUN")])
def test_an_unknown_word_is_guessed_from_its_ending_unless_that_is_off(split, tagged, unknown_words, expected):
    train = split("pos", *[f"a{n}mente/ADV" for n in range(20)], *[f"a{n}ción/NOUN" for n in range(30)])
    assert tagged(Hmm(unknown_words=unknown_words), train, "felizmente") == expected


@pytest.mark.parametrize(("capitals", "expected"), [(True, "O B-LOC"), (False, "O O")])
def test_capitals_inform_the_transitions(split, tagged, capitals, expected):
    train = split("ner", *["en Lima/B-LOC", "en casa", "en paz"] * 5)
    assert tagged(Hmm(capitals=capitals, unknown_words=False), train, "en Quito") == expected


def test_empty_input_and_a_training_set_without_rare_words_are_fine(split):
    system = Hmm()
    system.fit(split("ner", *["sí"] * 20), None)
    assert system.predict(split("ner")) == []
    assert system.predict(split("ner", "", "sí Otra", "")) == [[], ["O", "O"], []]


@pytest.mark.parametrize(("texts", "message"), [([], "no tagged"), ([f"a/T{n}" for n in range(200)], "too many")])
def test_a_training_set_that_cannot_be_modelled_is_refused(split, texts, message):
    with pytest.raises(SharedTaskError, match=message):
        Hmm().fit(split("pos", *texts), None)
