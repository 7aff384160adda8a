"""Tables of ellipsis scores."""

from sharedtask.leaderboards import Entry, Leaderboard
from sharedtask.reports.tables import Cell, Table
from sharedtask.scoring import Score

from .scorer import CLASSES

OFFICIAL = {
    **{f"f1_{name}": f"F1 {name}" for name in CLASSES.values()},
    "macro_f1": "macro F1",
    "f1_binary": "F1 binary",
    "accuracy": "accuracy",
    "undetected": "undetected",
}
OTHERS = ("macro_f1", "weighted_f1", "accuracy", "ter", "exact_match")


def by_class(score: Score) -> Table:
    metrics = score.metrics
    rows: list[list[Cell]] = [
        [name, *(metrics[f"{figure}_{name}"] for figure in ("precision", "recall", "f1"))]
        for name in (*CLASSES.values(), "binary")
        if f"f1_{name}" in metrics
    ]
    notes = [
        "; ".join(f"{name} {metrics[name]:.2f}" for name in OTHERS if name in metrics) + ".",
        f"Verbs undetected: {metrics['undetected']:,}; spurious: {metrics['spurious']:,}.",
    ]
    return Table("By class", ["subject", "precision", "recall", "f1"], rows, notes)


def official(result: Score | Leaderboard) -> list[Table]:
    entries = [Entry(result.name, result.score, result.metrics)] if isinstance(result, Score) else result.entries
    rows: list[list[Cell]] = [[entry.title, *map(entry.metrics.get, OFFICIAL)] for entry in entries]
    table = Table(result.title, ["system", *OFFICIAL.values()], rows)
    ranked = sum(not entry.published for entry in entries)
    return [table.with_best_in_columns(range(1, len(OFFICIAL)), ranked).without_empty_columns()]
