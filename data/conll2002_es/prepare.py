"""The Spanish files, as they are."""

from collections.abc import Mapping

from .. import conll2002

WANTED = conll2002.wanted("esp")


def prepare(files: Mapping[str, bytes]) -> dict[str, str]:
    return conll2002.splits(files, "esp")
