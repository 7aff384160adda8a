import pytest

from sharedtask.baselines.dictionary import Dictionary
from sharedtask.problems import SharedTaskError


def test_the_longest_phrase_wins_with_its_most_frequent_label(split, tagged):
    train = split("ner", "Real/B-ORG Madrid/I-ORG", "Madrid/B-LOC", "Madrid/B-LOC", "Madrid/B-ORG")
    assert tagged(Dictionary(), train, "Real Madrid en Madrid Real") == "B-ORG I-ORG O B-LOC O"


def test_a_phrase_must_be_labelled_more_often_than_not(split, tagged):
    assert tagged(Dictionary(), split("ner", "Sol/B-PER", "Sol"), "Sol") == "O"


def test_the_second_part_of_a_cue_continues_the_first(split, tagged):
    assert tagged(Dictionary(), split("negation", "no/B vi nada/I"), "No oí bien nada") == "B O O I"


def test_a_gazetteer_adds_phrases_and_wins_over_training(split, tagged, tmp_path):
    (tmp_path / "list").write_text("La Paz\tLOC\nLima\tPER\n")
    train = split("ner", "Lima/B-LOC Ana/B-PER")
    assert tagged(Dictionary(tmp_path / "list"), train, "La Paz Lima Ana") == "B-LOC I-LOC B-PER B-PER"


def test_a_gazetteer_of_cues_needs_no_labels(split, tagged, tmp_path):
    (tmp_path / "list").write_text("en absoluto\n")
    assert tagged(Dictionary(tmp_path / "list"), split("negation", "no/B"), "En absoluto") == "B I"


@pytest.mark.parametrize(
    ("text", "message"),
    [("\nLa Paz\n", "line 2: the label is missing"), ("Lima\tloc\n", "Did you mean 'LOC'"), ("\n", "is empty")],
)
def test_a_faulty_gazetteer_is_refused(split, tmp_path, text, message):
    (tmp_path / "list").write_text(text)
    with pytest.raises(SharedTaskError, match=message):
        Dictionary(tmp_path / "list").fit(split("ner", "Lima/B-LOC"), None)
