import pytest

from sharedtask.baselines.subject_rules import SubjectRules, classify_verbs
from sharedtask.problems import SharedTaskError


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("el tren llegó", "dnv"),
        ("llegamos tarde", "wr"),
        ("nosotros llegamos", "pv"),
        ("en el tren durmió", "sdnw"),
        ("el lunes llegaron", "dnw"),
        ("ana y luis llegaron", "ncnv"),
        ("ana dijo que vendría", "nvcw"),
        ("ana llegó y compró pan", "nvcwn"),
        ("el libro que compré pesa", "dnpwv"),
        ("me gusta el cine", "pvdn"),
        ("hay pan", "yn"),
        ("había salido hace dos años", "wiyzn"),
    ],
)
def test_a_subject_must_agree_and_be_in_the_clause(text, tags):
    finite = ["v" if tag in "wy" else tag for tag in tags]
    assert "".join(classify_verbs(text.split(), finite)) == tags


def test_the_class_comes_from_the_rules_and_not_from_training(split, tagged):
    assert tagged(SubjectRules(), split("ellipsis", "Ana/n canta/y"), "Ana canta") == "n v"


@pytest.mark.parametrize(
    ("text", "language", "message"), [("Ana/n canta/v", "it", "Spanish"), ("a b/v", "es", "nouns")]
)
def test_a_task_that_the_rules_cannot_read_is_refused(split, text, language, message):
    with pytest.raises(SharedTaskError, match=message):
        SubjectRules().fit(split("ellipsis", text, language=language), None)
