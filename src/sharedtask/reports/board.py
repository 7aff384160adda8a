"""The tables of a leaderboard."""

from dataclasses import replace

from ..leaderboards import Entry, Leaderboard, Row
from ..problems import counted
from ..scoring import shown_metrics
from ..statistics import ALPHA
from .tables import Cell, Span, Spread, Table


def ranking_table(board: Leaderboard) -> Table:
    scorer = board.task.make_scorer()
    metric, *others = shown_metrics(scorer, board.metric, [entry.metrics for entry in board.entries])

    def line(entry: Entry) -> list[Cell]:
        figures = [entry.metrics.get(name) for name in others]
        if not isinstance(entry, Row):
            return [None, entry.title, entry.score, None, None, None, None, None, *figures]
        score = entry.score if entry.deviation is None else Spread(entry.score, entry.deviation)
        beats = {None: None, True: "yes", False: "no"}[entry.beats_baseline]
        ranks: list[Cell] = [Span(*entry.interval), Span(*entry.rank_range), entry.cluster]
        return [entry.rank, entry.title, score, *ranks, beats, entry.corrected, *figures]

    header = [
        "rank",
        "system",
        metric,
        "95% interval",
        "ranks",
        "cluster",
        "beats baseline",
        "corrected",
        *others,
    ]
    table = Table(
        board.title,
        header,
        [*map(line, board.entries)],
        _notes(board),
        aside=range(len(board.rows), len(board.entries)),
    )
    for name in metric, *others:
        table = table.with_best_in_columns([header.index(name)], len(board.rows), name in scorer.lower_is_better)
    return table.without_empty_columns()


def _notes(board: Leaderboard) -> list[str]:
    notes = []
    for one in board.unranked:
        more = f" ({counted(len(one.problems) - 1, 'more problem')})" if len(one.problems) > 1 else ""
        notes.append(f"Not ranked: {one.name}: {str(one.problems[0]).removeprefix('error: ')}{more}")
    if board.rows:
        notes.append(
            f"Intervals and tests resample {board.unit}s. The range of ranks and the clusters follow from paired "
            f"tests, with Holm's correction at {ALPHA}."
        )
    if any(row.deviation is not None for row in board.rows):
        notes.append("± is the standard deviation over seeds.")
    if any(row.corrected is not None for row in board.rows):
        notes.append("The score follows the official rules; corrected is the same figure without their faults.")
    sources: dict[str, list[str]] = {}
    for entry in (entry for entry in board.published if entry.note):
        sources.setdefault(entry.note, []).append(entry.name)
    if sources:
        notes.append(
            "Published: " + "; ".join(f"{', '.join(names)} ({source})" for source, names in sources.items()) + "."
        )
    return [*notes, board.signature] if board.signature else notes


def detail_tables(board: Leaderboard) -> list[Table]:
    return [table for table in (pairs_table(board), _by_group(board), _by_label(board)) if table]


def pairs_table(board: Leaderboard) -> Table | None:
    if len(board.rows) < 2:
        return None

    def cell(one: int, other: int) -> Cell:
        p_value = board.p_values[one][other]
        sign = "" if p_value > ALPHA else "↑ " if one < other else "↓ "
        return None if one == other else f"{sign}{p_value:.3f}"

    numbers = range(len(board.rows))
    rows = [[f"{one + 1}. {row.name}", *(cell(one, other) for other in numbers)] for one, row in enumerate(board.rows)]
    note = (
        f"p-values after Holm's correction. ↑ and ↓ mark where the row is better or worse than the column, at {ALPHA}."
    )
    return Table("Pairwise significance", ["system", *(str(n + 1) for n in numbers)], rows, [note], style="pairs")


def _by_group(board: Leaderboard) -> Table | None:
    rows: list[list[Cell]] = [[e.title, *map(e.groups.get, board.groups)] for e in board.entries if e.groups]
    table = Table(f"{board.metric} by group", ["system", *board.groups], rows)
    table = replace(table, aside=range(len(board.rows), len(rows)))
    return table.with_best_in_columns(range(1, len(table.header)), len(board.rows)) if rows else None


def _by_label(board: Leaderboard) -> Table | None:
    labels = [*board.rows[0].labels] if board.rows else []
    rows: list[list[Cell]] = [[row.title, *map(row.labels.get, labels)] for row in board.rows]
    table = Table(f"{board.metric} by type", ["system", *labels], rows)
    return table.with_best_in_columns(range(1, len(table.header)), len(rows)) if labels else None
