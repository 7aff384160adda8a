"""The sizes past which an input is refused."""

import os
from enum import Enum

from .problems import Refused, UsageError, refusal


class Limit(Enum):
    """A limit's default and what it measures. The variable `SHAREDTASK_MAX_<NAME>` changes it."""

    BYTES = 2**30, "bytes once unpacked"
    FILES = 10_000, "files"
    LINE = 2**20, "bytes in a line"
    SENTENCE = 100_000, "tokens in a sentence"
    NEGATIONS = 64, "negations in a sentence"
    LABELS = 10_000, "different tags"

    @property
    def variable(self) -> str:
        return f"SHAREDTASK_MAX_{self.name}"

    @property
    def most(self) -> int:
        try:
            return int(os.environ.get(self.variable, self.value[0]))
        except ValueError:
            raise UsageError(f"{self.variable} must be a whole number") from None

    def exceeded(self, file: str, line: int | None = None) -> Refused:
        message = f"more than {self.most:,} {self.value[1]}"
        return refusal("limit", message, file, line, f"If that is right, raise the limit with {self.variable}.")
