import json
import shlex
from pathlib import Path

import pytest

import sharedtask

CASES = Path(__file__).parent.parent / "conformance"


def cases(folder):
    return [
        pytest.param(CASES / folder / c["case"], c, id=c["case"])
        for c in json.loads((CASES / folder / "cases.json").read_text())
    ]


def assert_refused(finished):
    assert finished.status != 0
    assert finished.out == ""
    assert finished.err.startswith("error: ")


@pytest.mark.parametrize(("folder", "case"), cases("conlleval"))
def test_conlleval(folder, case, command):
    finished = command("sharedtask-conlleval", *shlex.split(case["args"]), stdin=(folder / "input.txt").read_bytes())
    if case["verdict"] == "refuse":
        return assert_refused(finished)
    printed = finished.out if case["verdict"] == "same" else finished.out.splitlines(keepends=True)[0]
    assert (finished.status, printed) == (0, (folder / "expected.txt").read_text())


@pytest.mark.parametrize(("folder", "case"), cases("cd-sco"))
def test_cd_sco(folder, case, command):
    finished = command(
        "sharedtask-cd-sco", "-g", folder / "gold.txt", "-s", folder / "system.txt", *case["args"].split()
    )
    if case["verdict"] == "refuse":
        return assert_refused(finished)
    assert (finished.status, finished.out) == (0, (folder / "expected.txt").read_text())


@pytest.mark.parametrize(("folder", "case"), cases("ellipsis"))
def test_ellipsis(folder, case):
    metrics = sharedtask.score("ellipsis", folder / "system.txt", folder / "gold.txt").metrics
    assert {name: round(metrics[name], 2) for name in case["metrics"]} == case["metrics"]


@pytest.mark.parametrize(("case", "lines"), [("neges-swapped-groups", 1), ("neges-perfect", 0)])
def test_cd_sco_says_when_the_corrected_rules_disagree(case, lines, command):
    folder = CASES / "cd-sco" / case
    finished = command("sharedtask-cd-sco", "-g", folder / "gold.txt", "-s", folder / "system.txt", "--neges")
    assert len(finished.err.splitlines()) == finished.err.count("Cues 100.00, not 0.00") == lines


def test_conlleval_prints_types_in_the_bytes_they_came_in(command):
    finished = command("sharedtask-conlleval", stdin="año B-AÑO B-AÑO\n".encode("latin_1"))
    assert finished.out.encode(errors="surrogateescape").splitlines()[2].startswith("AÑO:".encode("latin_1").rjust(18))
