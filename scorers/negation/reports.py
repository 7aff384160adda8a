"""Tables of negation scores."""

from typing import TYPE_CHECKING

from sharedtask.reports.tables import Cell, Table
from sharedtask.scoring import Score

from .counting import KINDS
from .report_text import report, shown_rows

if TYPE_CHECKING:
    from sharedtask.leaderboards import Leaderboard

PRF = ("precision", "recall", "f1")


def by_row(score: Score) -> Table:
    metrics = score.metrics
    rows: list[list[Cell]] = [
        [label, *(metrics[f"{row}_{name}"] for name in PRF), *(metrics[f"{row.removesuffix('_b')}_{k}"] for k in KINDS)]
        for row, label in shown_rows(metrics).items()
        if metrics[f"{row.removesuffix('_b')}_gold"] or row.startswith("cue")
    ]
    notes = [
        f"Correct sentences {metrics['correct_sentences']:.2f}; "
        f"correct negation sentences {metrics['correct_negation_sentences']:.2f}.",
        "A partial match costs only recall, except in the B rows.",
    ]
    return Table("Every row", ["row", *PRF, *KINDS], rows, notes)


def official(result: "Score | Leaderboard") -> list[Table] | str:
    """The NEGES tables where there are domains, else those of *SEM."""
    if isinstance(result, Score):
        if not result.groups:
            mended = (
                f"Under the corrected rules, {result.metric} is {result.corrected:.2f}.\n"
                if result.corrected is not None
                else ""
            )
            return report(result.metrics) + mended
        figures = [*result.groups.items(), ("average", result.metrics)]
        notes = [f"Under the corrected rules: {result.corrected:.2f}."] if result.corrected is not None else []
        return [
            Table(
                result.title,
                ["domain", "precision", "recall", "F1"],
                [[n, *(m[k] for k in PRF)] for n, m in figures],
                notes,
            )
        ]
    entries = result.entries
    if result.groups:
        rows: list[list[Cell]] = [[group, *(entry.groups.get(group) for entry in entries)] for group in result.groups]
        rows.append(["average", *(entry.score for entry in entries)])
        if any(entry.corrected is not None for entry in entries):
            rows.append(["average, corrected rules", *(entry.corrected for entry in entries)])
        table = Table(result.title, ["domain", *(entry.title for entry in entries)], rows)
        return [table.with_best(*([(row, n + 1) for n in range(len(result.rows))] for row in range(len(rows))))]
    shown = {
        "cue": "cues",
        "scope": "scopes",
        "scope_token": "scope tokens",
        "event": "events",
        "full": "full negation",
    }
    keys = {"precision": "cue precision", "recall": "cue recall"} | {f"{row}_f1": f"{shown[row]} F1" for row in shown}
    rows = [[e.title, *(e.metrics.get(key.removeprefix("cue_")) for key in keys), e.corrected] for e in entries]
    return [
        Table(result.title, ["system", *keys.values(), "corrected rules"], rows)
        .with_best_in_columns(range(1, len(keys) + 1), len(result.rows))
        .without_empty_columns()
    ]
