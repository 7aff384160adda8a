"""Writing tagged documents as `word<TAB>tag` columns."""

from collections.abc import Iterable

DOCUMENT_START = "-DOCSTART-\tO\n\n"


def sentence_columns(words: Iterable[str], tags: Iterable[str]) -> str:
    """One sentence and the blank line after it. A space would split a word in two, so it becomes `_`."""
    return "".join(f"{'_'.join(word.split()) or '_'}\t{tag}\n" for word, tag in zip(words, tags, strict=True)) + "\n"
