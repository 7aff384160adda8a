"""Tables of chunk scores."""

from typing import TYPE_CHECKING

from sharedtask.problems import printable
from sharedtask.reports.tables import Cell, Table
from sharedtask.scoring import Score

from .report_text import text_report

if TYPE_CHECKING:
    from sharedtask.leaderboards import Leaderboard

PRF = ("precision", "recall", "f1")


def by_type(score: Score) -> Table:
    metrics = score.metrics
    rows: list[list[Cell]] = [[name, *(m[key] for key in (*PRF, "gold", "found"))] for name, m in score.labels.items()]
    rows.append(["micro mean", *(metrics[key] for key in (*PRF, "gold", "found"))])
    rows += [[f"{mean} mean", *(metrics[f"{mean}_{key}"] for key in PRF), None, None] for mean in ("macro", "weighted")]
    note = f"Token accuracy {metrics['accuracy']:.2f} over {metrics['tokens']:,} tokens."
    return Table("By type", ["type", *PRF, "gold", "found"], rows, [note])


def official(result: "Score | Leaderboard") -> list[Table] | str:
    """conlleval's report for one system; for several, the table of the CoNLL overview papers."""
    if isinstance(result, Score):
        return text_report(result.metrics, {printable(name): m for name, m in result.labels.items()}).decode()
    rows: list[list[Cell]] = [[entry.title, *(entry.metrics.get(key) for key in PRF)] for entry in result.entries]
    return [
        Table(result.title, ["system", "precision", "recall", "Fβ=1"], rows).with_best_in_columns(
            [1, 2, 3], len(result.rows)
        )
    ]
