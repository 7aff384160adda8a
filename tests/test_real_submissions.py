import json

import pytest

import sharedtask as api

WNUT = "reference/wnut17-test-gold.conll"
KNOWN = [
    ("neges", "neges-test-upc", None, 86.45),
    ("ner", "conll/conll2000-sample.txt", None, 74.35),
    ("ner", "conll/esp-testb-crfpp.txt", None, 73.90),
    ("conll2002-es", "conll/esp-testb-crfpp.txt", None, 73.90),
    ("ner", "wnut17/uh_ritual", WNUT, 41.86),
    ("ner", "wnut17/spinningbytes.txt", WNUT, 40.78),
    ("ner", "wnut17/mic-cis.txt", WNUT, 37.06),
    ("ner", "wnut17/drexel_cci", WNUT, 26.30),
]


@pytest.mark.parametrize(("task", "submission", "gold", "known"), KNOWN)
def test_known_scores_by_both_doors(task, submission, gold, known, shared, corpora, sharedtask):
    submission, gold = shared / "submissions" / submission, gold and shared / gold
    printed = sharedtask("score", task, submission, *(["--gold", gold] if gold else []), "--format", "json")
    assert (
        json.loads(printed.out)["score"] == api.score(task, submission, gold).score == pytest.approx(known, abs=0.005)
    )


def test_neges_winner_under_both_rules(shared, corpora):
    result = api.score("neges", shared / "submissions/neges-test-upc")
    figures = [result.metrics[name] for name in ("precision", "recall", "cue_b_f1")]
    assert [*figures, result.corrected] == pytest.approx([91.48, 82.18, 80.71, 89.15], abs=0.006)
    assert "89.15" in result.render() and "89.15" in result.render("official")


def test_altered_words_are_counted(shared):
    [warning] = [
        p
        for p in api.score("ner", shared / "submissions/wnut17/mic-cis.txt", shared / WNUT).problems
        if p.severity == "warning"
    ]
    assert warning.message.startswith("1,283 words")


def test_a_dev_run_is_refused_on_test(shared, corpora):
    assert api.validate("neges", shared / "submissions/neges-dev-upc", split="dev")
    assert not api.validate("neges", shared / "submissions/neges-dev-upc")


def test_drop_ins_reproduce_the_official_reports(shared, command):
    sample = (shared / "submissions/conll/conll2000-sample.txt").read_bytes()
    assert (
        command("sharedtask-conlleval", stdin=sample).out
        == (shared / "reference/conll2000-sample-report.txt").read_text()
    )
    reports = sorted((shared / "reference/neges-test-upc-reports").iterdir())
    assert len(reports) == 8
    for report in reports:
        gold, system = (
            shared / folder / f"{report.stem}.txt"
            for folder in ("reference/neges-test-gold", "submissions/neges-test-upc")
        )
        assert command("sharedtask-cd-sco", "-g", gold, "-s", system, "--neges").out == report.read_text()


def test_wnut_separates_the_last_but_not_the_top_two(shared):
    board = api.leaderboard("ner", sorted((shared / "submissions/wnut17").iterdir()), shared / WNUT)
    assert [row.name for row in board.rows] == ["uh_ritual", "spinningbytes", "mic-cis", "drexel_cci"]
    assert board.p_values[0][1] > 0.05 and board.rows[0].cluster == board.rows[1].cluster
    assert board.rows[3].rank_range == (4, 4) and board.rows[3].cluster > board.rows[2].cluster
