"""The files of CoNLL-2002, which has the same layout in both languages."""

import re
from collections.abc import Mapping

from .originals import reencoded

SUFFIXES = {"train.txt": "train", "dev.txt": "testa", "test.txt": "testb"}


def wanted(language: str) -> re.Pattern[str]:
    # The organisers keep the Dutch files that they later corrected in OldFiles.
    return re.compile(rf"(^|(?<!OldFiles)/){language}\.({'|'.join(SUFFIXES.values())})$")


def splits(files: Mapping[str, bytes], language: str) -> dict[str, str]:
    return reencoded(files, {name: f"{language}.{suffix}" for name, suffix in SUFFIXES.items()})
