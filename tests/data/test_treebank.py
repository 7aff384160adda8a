from collections import Counter

import pytest

import sharedtask
from sharedtask.data.treebank import command, ellipsis_columns
from sharedtask.problems import SharedTaskError

FINITE = "Number=Sing|Person=3|VerbForm=Fin"


def treebank(*words):
    """Words are `form lemma upos head deprel`, with FIN and FINAUX for finite verbs."""
    lines = []
    for number, word in enumerate(words, 1):
        form, lemma, upos, head, deprel = word.split()
        upos, feats = {"FIN": ("VERB", FINITE), "FINAUX": ("AUX", FINITE)}.get(upos, (upos, "_"))
        lines.append("\t".join([str(number), form, lemma, upos, "_", feats, head, deprel, "_", "_"]))
    return "\n".join(lines) + "\n\n"


def tags(text):
    return "".join(line[-1] for line in ellipsis_columns(text).splitlines() if line)


SINGS = treebank("Ana Ana PROPN 2 nsubj", "canta cantar FIN 0 root")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["canta cantar FIN 0 root"], "w"),
        (["Ana Ana PROPN 3 nsubj", "ha haber FINAUX 3 aux", "ido ir VERB 0 root"], "nvi"),
        (["ha haber FINAUX 2 aux", "ido ir VERB 0 root"], "wi"),
        (["ha haber FINAUX 2 aux", "habido haber VERB 0 root"], "yi"),
        (["Ana Ana PROPN 4 nsubj", "es ser FINAUX 4 cop", "será ser FINAUX 2 conj", "alta alto ADJ 0 root"], "nvwa"),
        (["se él PRON 2 expl:impers", "vive vivir FIN 0 root"], "py"),
        (["vino venir FIN 0 root", "hace hacer FIN 1 advcl", "poco poco PRON 2 nsubj"], "wyp"),
        (["llueve llover FIN 0 root"], "y"),
    ],
)
def test_verbs_get_their_class_from_the_dependencies(words, expected):
    assert tags(treebank(*words)) == expected


def test_documents_are_marked_and_ranges_and_empty_nodes_are_not_words():
    extra = "\t_" * 9 + "\n"
    sentence = "1-2" + extra + SINGS.rstrip() + "\n2.1" + extra + "\n"
    assert (
        ellipsis_columns(f"# newdoc id = a\n{sentence}# newdoc\n{sentence}")
        == "-DOCSTART-\tO\n\nAna\tn\ncanta\tv\n\n" * 2
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ana canta.\n", "not CoNLL-U"),
        ("Ana\tB-PER\n", "not CoNLL-U"),
        ("1\tAna\tAna\n", "too few columns"),
        ("", "no finite verb"),
        (treebank("canta cantar FIN _ _"), "no head"),
        (treebank("canta cantar vmip 0 root"), "'vmip' is not a universal part of speech"),
        (SINGS.rstrip() + "\n" + SINGS, "blank line"),
    ],
)
def test_bad_input_is_refused(text, message):
    with pytest.raises(SharedTaskError, match=message):
        ellipsis_columns(text)


@pytest.mark.parametrize(("name", "expected"), [("ancora", (2925, 1107, 133)), ("gsd", (506, 436, 25))])
def test_real_treebanks_have_about_the_expected_classes(shared, name, expected):
    counts = Counter(tags((shared / f"corpora/ud/es_{name}-ud-test.conllu").read_text("utf-8")))
    assert [counts[tag] for tag in "vwy"] == pytest.approx(expected, abs=2)


def test_the_command_makes_a_task_and_never_overwrites_one(tmp_path):
    source, out = tmp_path / "a.conllu", tmp_path / "task"
    source.write_text(SINGS + treebank("canta cantar FIN 0 root"))
    command(source, out, train=source)
    assert list(sharedtask.load_task(str(out)).split("train")[0].tags) == ["n", "v"]
    assert sharedtask.score(str(out), out / "test.txt").score == 100
    with pytest.raises(SharedTaskError, match="already exists"):
        command(source, out)


def test_a_missing_file_leaves_no_folder(tmp_path):
    with pytest.raises(SharedTaskError, match="cannot read"):
        command(tmp_path / "a.conllu", tmp_path / "task")
    assert not (tmp_path / "task").exists()
