"""Any program as a system."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from sharedtask.problems import SharedTaskError, UsageError, printable, quoted
from sharedtask.progress import log
from sharedtask.system import Split

PLACEHOLDER = re.compile(r"\{(train|dev|input|output|workdir|seed)\}")
LAST_LINES = 15


@dataclass(kw_only=True)
class Command:
    """Runs your own program: run=PROGRAM {train} {input} {output}."""

    run: str = ""
    timeout: float = 3600
    seed: int = 1
    workdir: Path | None = None

    def __post_init__(self) -> None:
        try:
            self._arguments = shlex.split(self.run)
        except ValueError as error:
            raise UsageError(f"the command {quoted(self.run)} cannot be split into arguments: {error}") from error
        if not self.timeout > 0:
            raise UsageError("timeout must be more than 0 seconds")

    def fit(self, train: Split, dev: Split | None) -> None:
        if "{output}" not in self.run:
            raise UsageError(
                "the option run needs a command that writes {output}, "
                "as in 'command:run=python tag.py {train} {input} {output}'"
            )
        if dev is None and "{dev}" in self.run:
            raise SharedTaskError("the command asks for {dev}, and this run has no dev split to give it")
        self._scratch = TemporaryDirectory(prefix="sharedtask-")
        self._folder = (self.workdir or Path(self._scratch.name)).resolve()
        (self._folder / "work").mkdir(parents=True, exist_ok=True)
        for name, split in [("train", train), ("dev", dev)]:
            if split is not None:
                (self._folder / f"{name}.txt").write_bytes(split.text().encode())

    def predict(self, unlabelled: Split) -> Path:
        files = {name: self._folder / f"{name}.txt" for name in ("train", "dev", "input", "output")}
        files["input"].write_bytes(unlabelled.text().encode())
        # What an interrupted run left must not pass for this one's submission.
        files["output"].unlink(missing_ok=True)
        values = {**files, "workdir": self._folder / "work", "seed": self.seed}
        execute([PLACEHOLDER.sub(lambda name: str(values[name[1]]), part) for part in self._arguments], self.timeout)
        if not files["output"].is_file():
            raise SharedTaskError(f"{quoted(self._arguments[0])} ended without writing {{output}}")
        return files["output"]


def execute(arguments: Sequence[str | Path], timeout: float, name: str = "") -> None:
    """Run a program with no shell, and log what it prints. It and its children end when this returns or raises."""
    name = name or quoted(str(arguments[0]))
    deadline = time.monotonic() + timeout
    last: deque[str] = deque(maxlen=LAST_LINES)
    # A file, since a pipe would keep us waiting on any child that outlives the program.
    with TemporaryDirectory() as folder, Path(folder, "log").open("wb") as sink, Path(sink.name).open("rb") as source:
        try:
            process = subprocess.Popen(
                arguments, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, start_new_session=True
            )
        except OSError as error:
            raise SharedTaskError(f"{name} cannot be started: {error.strerror}") from error
        try:
            unfinished, ended = b"", False
            while not ended:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
                ended = process.returncode is not None or time.monotonic() > deadline
                *lines, unfinished = re.split(rb"[\r\n]", unfinished + source.read() + b"\n" * ended)
                for line in filter(None, lines):
                    last.append(printable(line.decode(errors="replace").expandtabs()))
                    log.info("%s", last[-1])
            status = process.returncode
        finally:
            _kill(process)
    if status != 0:
        cause = f"ran past its time limit of {timeout:g} s" if status is None else f"failed with status {status}"
        raise SharedTaskError("\n  ".join([f"{name} {cause}" + (". Its output ended:" if last else ""), *last]))


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
