from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sharedtask
from sharedtask import Refused
from sharedtask.counts import summed
from sharedtask.reading.archives import File


def lines(*sentences):
    return File("lines.txt", "".join(" ".join(tags) + "\n" for tags in sentences).encode())


def columns(*sentences):
    return File("columns.txt", "\n".join("".join(f"word\t{tag}\n" for tag in tags) for tags in sentences).encode())


def metrics(gold, system, **options):
    return sharedtask.score("ellipsis", system, gold, options=options).metrics


def without_marks(tags):
    plain = [tag for tag in tags if tag != "0"]
    verbs = [at for at, tag in enumerate(plain) if tag in "vwy"]
    for gap in [len(tags[:at].replace("0", "")) for at, tag in enumerate(tags) if tag == "0" and verbs]:
        after = next((at for at in range(gap, len(plain)) if plain[at] not in "pr"), None)
        plain[
            after if after in verbs else min(verbs, key=lambda at: (at - gap + 1 if at >= gap else gap - at, -at))
        ] = "w"
    return plain


def naive(gold, system):
    ours, theirs = (
        [(Fraction(at, max(len(tags) - 1, 1)), tag) for at, tag in enumerate(tags) if tag in "vwy"]
        for tags in (gold, system)
    )
    if len(ours) == len(theirs):
        return Counter(f"{one[1]}>{other[1]}" for one, other in zip(ours, theirs))
    counts = Counter()
    while ours and theirs:
        _, one, other = min((abs(a[0] - b[0]), i, j) for i, a in enumerate(ours) for j, b in enumerate(theirs))
        counts[f"{ours.pop(one)[1]}>{theirs.pop(other)[1]}"] += 1
    return counts + Counter([f"{tag}>-" for _, tag in ours] + [f"->{tag}" for _, tag in theirs])


@settings(max_examples=150)
@pytest.mark.parametrize("tags", ["vwynn", "v0prn"])
@given(data=st.data())
def test_pairing_equals_a_naive_scorer(tags, data):
    pairs = [
        *data.draw(st.lists(st.tuples(st.text(tags, min_size=1, max_size=9), st.text(tags, max_size=9)), max_size=5)),
        ("nv", "nv"),
    ]
    counts = sharedtask.score(
        "ellipsis", lines(*(pair[1] for pair in pairs)), lines(*(pair[0] for pair in pairs))
    ).counts
    ours = Counter({name: summed(count, None).item() for name, count in counts.items() if ">" in name})
    assert +ours == sum((naive(*map(without_marks, pair)) for pair in pairs), Counter())


@given(st.lists(st.text("vwy?nf", min_size=2, max_size=8), max_size=4), st.sampled_from([lines, columns]))
def test_gold_scores_100(sentences, layout):
    found = metrics(columns(*sentences, "wf"), layout(*sentences, "wf"))
    assert (found["f1_omitted"], found["accuracy"], found["ter"], found["exact_match"]) == (100, 100, 0, 100)


def test_columns_pair_by_token_and_lines_in_order():
    by_token, in_order = metrics(columns("wnf"), columns("nwf")), metrics(columns("wnf"), lines("nwf"))
    assert (by_token["undetected"], by_token["spurious"], in_order["accuracy"]) == (1, 1, 100)


def test_edit_alignment_does_not_let_errors_cancel():
    found = metrics(lines("wdnsdnf"), lines("dnsdnwf"), align="edit")
    assert (found["undetected"], found["spurious"]) == (1, 1)


def test_an_undecided_verb_pairs_and_is_not_counted():
    found = metrics(lines("?nw"), lines("vnw"))
    assert (found["accuracy"], found["spurious"], found["f1_explicit"], found["ter"]) == (100, 0, 0, 0)


def test_only_complete_submissions_have_ter():
    found = metrics(columns("nwf"), columns("Ow_"))
    assert found["f1_omitted"] == 100 and "ter" not in found and "exact_match" not in found


@pytest.mark.parametrize(
    ("system", "options"), [(lines("0vn0vnv"), {}), (columns("0vn0vnv"), {}), (lines("wnwnv"), {"target": "binary"})]
)
def test_other_targets_get_only_the_binary_figures(system, options):
    result = sharedtask.score("ellipsis", system, columns("wnynv"), options=options)
    assert (result.metric, result.score) == ("f1_binary", 100) and "f1_omitted" not in result.metrics


def test_a_zero_mark_run_is_ranked_with_ternary_ones_only_by_f1_binary():
    gold, runs = columns("wnv", "vf"), {"ternary": lines("vnv", "vf"), "zero": lines("0vnv", "vf")}
    board = sharedtask.leaderboard("ellipsis", runs, gold)
    assert ([row.name for row in board.rows], [one.name for one in board.unranked]) == (["ternary"], ["zero"])
    board = sharedtask.leaderboard("ellipsis", runs, gold, options={"metric": "f1_binary"})
    assert [(row.name, row.score) for row in board.rows] == [("zero", 100), ("ternary", 0)]


def test_one_tag_a_line_is_a_column_if_it_lines_up():
    assert metrics(columns("wn", "vf"), File("tags", b"n\nw\n\nv\nf\n"))["undetected"] == 1
    assert metrics(columns("wn", "vf"), File("tags", b"w\nv\n"))["accuracy"] == 100


def test_empty_lines_count_only_as_far_as_the_gold_goes():
    assert metrics(columns("wn", "vf"), File("tags", b"w n\n\n\n\n"))["undetected"] == 1
    for text in b"w n\n", b"w n\n\nv f\n":
        with pytest.raises(Refused, match="the test set has 2"):
            metrics(columns("wn", "vf"), File("tags", text))


def test_a_sentence_of_nothing_but_zero_marks_is_refused():
    with pytest.raises(Refused):
        metrics(columns("vn", "vf"), columns("00", "vf"))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [*rows[:10], *rows[11:], ""], "line 1[01]: from about here"),
        (sorted, "in another order"),
        (lambda rows: [one for row in rows[:50] for one in (row, "")], "every other line"),
    ],
)
def test_lines_that_are_not_the_sentences_are_refused(spoil, message):
    random = Random(0)
    rows = ["".join(random.choices("nvwdf", k=random.randint(2, 40))) for _ in range(100)]
    assert metrics(columns(*rows), lines(*(row[random.randint(0, 2) :] for row in rows)))["accuracy"] > 50
    with pytest.raises(Refused, match=message):
        metrics(columns(*rows), lines(*spoil(rows)))


@pytest.mark.parametrize("metric", ["accuracy", "macro_f1", "ter"])
def test_two_class_figures_are_not_ranked_with_three_class_ones(metric):
    runs = {"ternary": lines("ynv", "vf"), "zero": lines("0vnv", "vf")}
    board = sharedtask.leaderboard("ellipsis", runs, columns("wnv", "vf"), options={"metric": metric})
    assert ([row.name for row in board.rows], [one.name for one in board.unranked]) == (["ternary"], ["zero"])
