"""The organisers' gold files, as they are."""

import re
from collections.abc import Mapping

from ..originals import reencoded

ORIGINALS = {
    "train.txt": "SEM-2012-SharedTask-CD-SCO-training-09032012.txt",
    "dev.txt": "SEM-2012-SharedTask-CD-SCO-dev-09032012.txt",
    "test-cardboard.txt": "SEM-2012-SharedTask-CD-SCO-test-cardboard-GOLD.txt",
    "test-circle.txt": "SEM-2012-SharedTask-CD-SCO-test-circle-GOLD.txt",
}
WANTED = re.compile(rf"(^|/)({'|'.join(map(re.escape, ORIGINALS.values()))})$")


def prepare(files: Mapping[str, bytes]) -> dict[str, str]:
    return reencoded(files, ORIGINALS)
