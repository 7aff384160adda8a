"""A campaign as a zip: the participants' kit, and the archive."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from datetime import datetime
from io import BytesIO
from pathlib import Path, PurePath

from ..experiments.splits import copy_task, files_of, write_files
from ..gold import Gold
from ..reading.archives import File, raw_file, walk
from ..reading.bundle import Source
from ..reports.formats import comma_separated
from ..reports.plots import save_plots
from ..reports.result import Format
from ..reports.tables import Cell, Table
from ..task import Task
from .campaign import Campaign
from .rules import phases_of, shown

TABLE_FILES: dict[Format, str] = {
    "text": "txt",
    "json": "json",
    "markdown": "md",
    "csv": "csv",
    "latex": "tex",
    "html": "html",
}
README = """\
# {title}

This folder is a task for the sharedtask harness. Labelled: {labelled}. To label: {unlabelled}.

A submission has the format of the files in `sample/`. Check yours before you send it:

    sharedtask validate . SUBMISSION --split {split}
"""


def zipped(files: Iterable[File]) -> bytes:
    out = BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(file.name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def built(write: Callable[[Path], object]) -> bytes:
    """A zip of what `write` puts in a folder."""
    with tempfile.TemporaryDirectory() as name:
        write(folder := Path(name))
        return zipped(
            File(path.relative_to(folder).as_posix(), path.read_bytes())
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        )


def as_one_file(source: Source) -> File:
    """A submission as it is stored: a file as it came, and a folder as a zip."""
    if isinstance(source, File) or not Path(source).is_dir():
        file = raw_file(source)
        return File(PurePath(file.name).name, file.data)
    return File(f"{Path(source).resolve().name}.zip", zipped(walk(source)))


def write_kit(task: Task, folder: Path, now: datetime | None = None) -> None:
    """Train and dev keep their labels, unless a phase is scored on them. At `now`, later phases' data is left out."""
    phases = phases_of(task)
    labelled: list[str] = []
    unlabelled: list[str] = []
    for split in task.splits:
        scored = [phase for phase in phases if phase.split == split]
        if now and split != "train" and scored and not any(phase.has_started(now) for phase in scored):
            continue
        is_public = all(phase.public_labels for phase in scored) if scored else split in ("train", "dev")
        (labelled if is_public else unlabelled).append(split)
    kit = copy_task(task, folder, labelled, unlabelled)
    targets = [*dict.fromkeys(phase.split for phase in phases if phase.split in kit.splits)]
    for split in targets:
        test = Gold.load(kit, split, labelled=False)
        sample = files_of(test, test.scorer.blank(test.corpus))
        write_files(((name, text.encode()) for name, text in sample.items()), folder / "sample" / split)
    names = {"labelled": ", ".join(labelled) or "none", "unlabelled": ", ".join(targets) or "nothing yet"}
    (folder / "README.md").write_text(
        README.format(title=task.title or task.name, split=[*targets, "test"][0], **names), "utf-8"
    )


def write_archive(campaign: Campaign, folder: Path) -> None:
    """The campaign itself, which opens as a task folder; and every run and table, under names to browse by."""
    for phase in campaign.phases:
        campaign.standing(phase)  # Stale scores are refused in the name of the real folder.
    copy_task(campaign.task, folder, campaign.task.splits)
    store = campaign.store.copy_to(folder)
    archived = Campaign(folder)
    with store.transaction() as records:
        runs = records.runs()
    counted = {run.id for phase in archived.phases for run in archived.standing(phase)}
    rows: list[list[Cell]] = []
    for run in runs:
        path = Path("submissions", _safe(run.phase), _safe(run.team), f"{run.id}-{_safe(run.filename)}")
        write_files([(path.name, store.file(run).data)], folder / path.parent)
        rows.append(
            [
                run.id,
                run.phase,
                run.team,
                shown(run.received),
                run.score,
                str(run.id in counted).lower(),
                path.as_posix(),
                run.sha256,
            ]
        )
    listing = Table("Runs", ["run", "phase", "team", "received", "score", "counts", "file", "sha256"], rows)
    (folder / "submissions.csv").write_text(comma_separated([listing]), "utf-8")

    for number, phase in enumerate(archived.phases, 1):
        board = archived.leaderboard(phase.name)
        if board.rows:
            texts = {
                f"leaderboard.{suffix}": board.render(name, details=name != "csv")
                for name, suffix in TABLE_FILES.items()
            }
            texts |= {
                f"official.{TABLE_FILES[name]}": board.render(name, official=True)
                for name in TABLE_FILES
                if name not in ("json", "html")
            }
            tables = folder / "tables" / f"{number}-{_safe(phase.name)}"
            write_files(((name, text.encode()) for name, text in texts.items()), tables)
            save_plots(board, tables / "scores.pdf")


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name)[-60:].strip(".") or "_"
