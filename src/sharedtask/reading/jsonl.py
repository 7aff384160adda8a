"""Entities in JSON."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ..corpus import Corpus
from ..limits import Limit
from ..problems import Problem, Problems, quoted
from ..text import Text
from .records import Record, corpus_of

WORD_KEYS = ("tokens", "words")
TAG_KEYS = ("predictions", "pred_tags", "ner_tags", "tags", "labels")
BETWEEN_VALUES = re.compile(r"(?:[\s,\]]|\[(?=\s*[\[{])|(?:#|//|```).*)*+")
"""White space, remarks, and the punctuation of an array of sentences."""
MOST_JSON_ERRORS = 20
"""Each takes a pass over the file to describe."""


def is_jsonl(text: Text) -> bool:
    start = rb'\s*(?:(?:#|//|```).*\s*)*+(?:\[\s*)?(?:\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*[,\]])'
    return re.match(start, text.data) is not None


def read_jsonl(text: Text, problems: Problems, key: str = "") -> Corpus:
    """For each sentence an object with the lists `tokens` and `ner_tags`, or just the tags; on lines or in an array."""
    return corpus_of(text.name, _json_records(text, key), "jsonl", problems, "Give each sentence its 'ner_tags'.")


def _json_records(text: Text, key: str) -> Iterator[Record]:
    problems = Problems()
    for number, value in _json_values(text):
        try:
            if isinstance(value, Exception):
                raise ValueError(f"invalid JSON ({getattr(value, 'msg', value)})")
            record = value if isinstance(value, dict) else {"ner_tags": value}
            words = _strings(record, next((name for name in WORD_KEYS if name in record), "tokens"))
            tags = _strings(record, next((name for name in (key, *TAG_KEYS) if name in record), "ner_tags"))
            if words is None and tags is None:
                raise ValueError("there is neither 'tokens' nor 'ner_tags'")
            if words is not None and tags is not None and len(words) != len(tags):
                raise ValueError(f"{len(words)} tokens have {len(tags)} tags")
            if words or tags:
                yield number, words, tags
        except ValueError as error:
            fix = 'Write a sentence on each line: {"tokens": ["Ana"], "ner_tags": ["B-PER"]}.'
            problems.add(Problem("json", "error", str(error), text.name, number, fix))
    problems.check()


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    """Each value with its line, or the error that was met there."""
    source, decoder, longest = text.data.decode(), json.JSONDecoder(), Limit.LINE.most
    line, counted, end, errors = 1, 0, 0, 0
    while (
        (gap := BETWEEN_VALUES.match(source, end)) and (start := gap.end()) < len(source) and errors < MOST_JSON_ERRORS
    ):
        line, counted = line + source.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(source, start)
        except (ValueError, RecursionError) as error:
            value, end, errors = error, source.find("\n", start) + 1 or len(source), errors + 1
        if end - start > longest:
            raise Limit.LINE.exceeded(text.name, line)
        yield line, value


def _strings(record: dict[str, Any], key: str) -> list[str] | None:
    values = record.get(key)
    try:
        if values is None or (isinstance(values, list) and not re.search("[\0\t\n]", "".join(values))):
            return values
    except TypeError:
        raise ValueError(f"{quoted(key)} must hold strings; class numbers do not say which tag they are") from None
    raise ValueError(f"{quoted(key)} must be a list of strings, with no tab or line break in them")


def write_jsonl(corpus: Corpus, tags: Sequence[Sequence[str]] | None) -> str:
    columns = {"tokens": None if corpus.words is None else corpus.column("word"), "ner_tags": tags}
    given = {key: column for key, column in columns.items() if column is not None}
    return "".join(json.dumps(dict(zip(given, row)), ensure_ascii=False) + "\n" for row in zip(*given.values()))
