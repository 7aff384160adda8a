"""Progress, on standard error."""

import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")
log = logging.getLogger("sharedtask")
"""What is logged at INFO reaches the user's terminal and the log of the run."""

QUIET_SECONDS = 1.0
LOG_EVERY_SECONDS = 30.0


def track(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield the steps. Once that proves slow, show a bar on a terminal, or else log a line now and then."""
    total = len(steps) if isinstance(steps, Sized) else total
    numbered = enumerate(steps, 1)
    due = time.monotonic() + QUIET_SECONDS
    for done, step in numbered:
        yield step
        if time.monotonic() < due:
            continue
        if sys.stderr.isatty():
            yield from _with_bar((step for _, step in numbered), description, done, total)
        else:
            log.info("%s: %s", description, f"{done:,} of {total:,}" if total else f"{done:,}")
            due = time.monotonic() + LOG_EVERY_SECONDS


def _with_bar(steps: Iterable[T], description: str, done: int, total: int | None) -> Iterator[T]:
    from rich import get_console, reconfigure
    from rich.markup import escape
    from rich.progress import Progress

    # One console for all bars, so that they nest.
    if not get_console().stderr:
        reconfigure(stderr=True)
    with Progress(transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), completed=done, total=total)
        for step in steps:
            yield step
            bar.advance(task)
