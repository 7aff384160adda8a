"""CoNLL-U and JSON Lines: the formats that name their fields."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns import Coded, changes
from ..corpus import Corpus
from ..limits import Limit
from ..problems import Problem, Problems, quoted, refusal
from ..text import Text

CONLLU_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
MISC_KEYS = ("NER", "NE", "ner", "ne", "name", "Tag")
"""Where treebanks keep entity tags."""
JSON_KEYS = ("predictions", "pred_tags", "ner_tags", "tags", "labels")
BETWEEN_VALUES = re.compile(r"(?:[\s,\]]|\[(?=\s*[\[{])|(?:#|//|```).*)*+")
"""White space, remarks, and the punctuation of an array of sentences."""
MOST_JSON_ERRORS = 20
"""Each takes a pass over the file to describe."""
Record = tuple[int, list[str] | None, list[str] | None]
"""A sentence's line, words and tags."""


def is_jsonl(text: Text) -> bool:
    start = rb'\s*(?:(?:#|//|```).*\s*)*+(?:\[\s*)?(?:\{\s*"[^"\n]*"\s*:|\[\s*"[^"\n]*"\s*[,\]])'
    return re.match(start, text.data) is not None


def is_conllu(text: Text) -> bool:
    """Whether the first token has the ten fields, with a number or `_` for its head; or the columns are declared."""
    start = rb"\s*(# *global\.columns|(#.*\n\s*)*+1(-\d+)?(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}\t*(\n|$))"
    return re.match(start, text.data) is not None


def read_jsonl(text: Text, problems: Problems, key: str = "") -> Corpus:
    """For each sentence an object with the lists `tokens` and `ner_tags`, or just the tags; on lines or in an array."""
    records: list[Record] = []
    found = Problems()
    for number, value in _json_values(text):
        try:
            if isinstance(value, Exception):
                raise ValueError(f"invalid JSON ({getattr(value, 'msg', value)})")
            record = value if isinstance(value, dict) else {"ner_tags": value}
            words = _strings(record, "tokens")
            tags = _strings(record, next((name for name in (key, *JSON_KEYS) if name in record), "ner_tags"))
            if words is None and tags is None:
                raise ValueError("there is neither 'tokens' nor 'ner_tags'")
            if words is not None and tags is not None and len(words) != len(tags):
                raise ValueError(f"{len(words)} tokens have {len(tags)} tags")
            if words or tags:
                records.append((number, words, tags))
        except ValueError as error:
            fix = 'Write a sentence on each line: {"tokens": ["Ana"], "ner_tags": ["B-PER"]}.'
            found.add(Problem("json", "error", str(error), text.name, number, fix))
    found.check()
    return _corpus(text.name, records, "jsonl", problems, "Give each sentence its 'ner_tags'.")


def _json_values(text: Text) -> Iterator[tuple[int, Any]]:
    """Each value with its line, or the error that was met there."""
    source, decoder = text.data.decode(), json.JSONDecoder()
    line, counted, end, errors = 1, 0, 0, 0
    while (
        (gap := BETWEEN_VALUES.match(source, end)) and (start := gap.end()) < len(source) and errors < MOST_JSON_ERRORS
    ):
        line, counted = line + source.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(source, start)
        except (ValueError, RecursionError) as error:
            value, end, errors = error, source.find("\n", start) + 1 or len(source), errors + 1
        if end - start > Limit.LINE.most:
            raise Limit.LINE.exceeded(text.name, line)
        yield line, value


def _strings(record: dict[str, Any], key: str) -> list[str] | None:
    values = record.get(key)
    if values is not None and not (isinstance(values, list) and {*map(type, values)} <= {str}):
        raise ValueError(f"{quoted(key)} must be a list of strings; class numbers do not say which tag they are")
    return values


def read_conllu(text: Text, is_tag: Callable[[str], bool], problems: Problems, column: str = "") -> Corpus:
    """The tag is in the column or MISC key named, or else in a usual key or in MISC itself. No value means `O`."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_dict_value, parse_id_value

    fields: Sequence[str] = CONLLU_FIELDS
    sentences: list[list[tuple[int, dict[str, str]]]] = [[]]
    documents = [0]
    for number, line in _numbered(text):
        if declared := re.match(r"# *global\.columns *=(.*)", line):
            fields = declared[1].lower().split()
        elif line.startswith("#"):
            documents[-1] += re.match(r"# *newdoc\b", line) is not None
        elif not line.strip():
            sentences.append([])
            documents.append(documents[-1])
        else:
            try:
                if len(cells := line.rstrip().split("\t")) != len(fields):
                    raise ParseException(f"{len(cells)} fields where there should be {len(fields)}")
                token = dict(zip(fields, cells))
                if isinstance(parse_id_value(token.get("id", "1")), int):  # not a range or an empty node
                    sentences[-1].append((number, token))
            except (ParseException, ValueError) as error:
                problems.add(Problem("conllu", "error", str(error), text.name, number, "Separate the fields by tabs."))

    tokens = [token for sentence in sentences for _, token in sentence]
    misc = {value: parse_dict_value(value) or {} for value in {token.get("misc", "_") for token in tokens}}
    keys = {key for pairs in misc.values() for key in pairs}
    places = (column,) if column else (*MISC_KEYS, *fields[len(CONLLU_FIELDS) :], *(["misc"] * any(map(is_tag, misc))))
    place = next((place for place in places if place in keys or place.lower() in fields), None)

    def tag_of(token: dict[str, str]) -> str:
        value = misc[token.get("misc", "_")].get(place) if place in keys else token.get(str(place).lower())
        return "O" if value in (None, "_") else str(value)

    records: list[Record] = [
        (sentence[0][0], [t.get("form", "_") for _, t in sentence], [tag_of(t) for _, t in sentence] if place else None)
        for sentence in sentences
        if sentence
    ]
    corpus = _corpus(text.name, records, "conllu", problems, "Name their column or MISC key: --set column=NAME.")
    items = {**corpus.tokens.items, "line": np.array([number for sentence in sentences for number, _ in sentence])}
    heads = dict(corpus.tokens.heads)
    if documents[-1]:
        heads["document"] = Coded.of(f"{text.name} {n}" for n, sentence in zip(documents, sentences) if sentence)
    return replace(corpus, tokens=replace(corpus.tokens, items=items, heads=heads))


def _numbered(text: Text) -> Iterator[tuple[int, str]]:
    longest = Limit.LINE.most
    for number, line in enumerate(text.lines(), 1):
        if len(line) > longest:
            raise Limit.LINE.exceeded(text.name, number)
        yield number, line


def _corpus(name: str, records: list[Record], layout: str, problems: Problems, fix: str) -> Corpus:
    if not records:
        problems.check()
        raise refusal("empty", "there are no tokens", name)
    lines, words, tags = zip(*records)
    if None in tags:
        problems.add(Problem("unlabelled", "error", "the tags are missing", name, lines[tags.index(None)], fix))
        if None in words:
            problems.check()
    return Corpus.of(
        None if None in tags else tags, None if None in words else words, file=name, lines=lines, layout=layout
    )


def write_jsonl(corpus: Corpus, tags: Sequence[Sequence[str]] | None) -> str:
    columns = {"tokens": None if corpus.words is None else corpus.column("word"), "ner_tags": tags}
    given = {key: column for key, column in columns.items() if column is not None}
    return "".join(json.dumps(dict(zip(given, row)), ensure_ascii=False) + "\n" for row in zip(*given.values()))


def write_conllu(corpus: Corpus, tags: Sequence[Sequence[str]] | None, key: str = "") -> str:
    from conllu import Metadata, Token, TokenList

    opens = np.zeros(len(corpus), bool) if corpus.documents is None else changes(corpus.documents.codes)
    sentences = []
    for index, (words, length) in enumerate(zip(corpus.column("word"), corpus.tokens.lengths)):
        tokens = [Token(dict.fromkeys(CONLLU_FIELDS), id=n + 1, form=words[n] if words else "_") for n in range(length)]
        for token, tag in zip(tokens, () if tags is None else tags[index]):
            token["misc"] = {key or MISC_KEYS[0]: tag}
        sentences.append(TokenList(tokens, Metadata({"newdoc": None} if opens[index] else {})).serialize())
    return "".join(sentences)
