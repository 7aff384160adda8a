"""Results as a page that needs no other file."""

import operator
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..problems import printable
from ..progress import track
from .tables import Table, number_in, shown

if TYPE_CHECKING:
    from ..leaderboards import Leaderboard

EXAMPLES = 3


def _shade(table: Table, row: int, column: int) -> float:
    """A cell's share of its row."""
    numbers = [number_in(cell) or 0 for cell in table.rows[row]]
    return round(numbers[column] / (sum(numbers) or 1), 2)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("sharedtask.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": lambda cell: printable(shown(cell)), "number": number_in}
    environment.tests["contains"] = operator.contains
    environment.globals["shade"] = _shade
    return environment


def fragment(tables: Sequence[Table]) -> str:
    return templates().get_template("fragment.html").render(tables=tables)


def plain_page(tables: Sequence[Table]) -> str:
    return templates().get_template("result.html").render(title=tables[0].title, tables=tables)


def leaderboard_page(board: "Leaderboard") -> str:
    """The errors of each system quote the gold labels."""
    from ..diagnosis import explain
    from ..gold import Gold
    from .plots import scores_svg

    task = board.task
    train = Gold.load(task, "train").corpus if "train" in task.splits and task.is_ready else None
    analyses = {row.title: explain(row.runs[0], train, EXAMPLES).tables()[1:] for row in track(board.rows, "Errors")}
    plot = scores_svg(board) if board.entries else ""
    return (
        templates()
        .get_template("leaderboard.html")
        .render(title=board.title, board=board, plot=plot, analyses=analyses)
    )
