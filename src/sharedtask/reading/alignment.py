"""Whether a submission is about the test set's tokens, and where it first drifts if not."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..columns import Ints, Keys, Ragged, Strings, changes, mix
from ..corpus import Corpus
from ..problems import Problem, Problems, counted, quoted

MOST_ALTERED = 0.1
"""The share of words that may differ. A real WNUT-17 run altered 5.5% of them."""
WINDOW = 300
"""Tokens compared by edit alignment, from the first sentence that is wrong."""
BREAK = "\n"
FIX = "Keep the tokens and sentences of the test set, in their order."


def line_up(submission: Corpus, test: Corpus, problems: Problems) -> Corpus:
    """The submission, to be scored token by token against `test` unless this adds an error."""
    if submission.words is None and test.documents is not None:
        submission = _without_document_rows(submission, test, problems)
    size = min(len(submission), len(test))
    uneven = np.flatnonzero(submission.tokens.lengths[:size] != test.tokens.lengths[:size])
    even = int(uneven[0]) if len(uneven) else size  # this many sentences have the right length
    altered: Ints = np.zeros(0, np.intp)
    stray = altered
    if submission.words is not None and test.words is not None:
        altered, stray = _compare_words(submission.words, test.words, test.tokens, even)
    if len(stray) or even < max(len(submission), len(test)):
        problems.add(_drift(submission, test, int(stray[0]) if len(stray) else even))
    elif len(altered) and submission.words is not None and test.words is not None:
        token, sentence = int(altered[0]), int(test.tokens.sentence_of(altered[:1])[0])
        example = f"{quoted(submission.words.at(token))} for {quoted(test.words.at(token))}"
        message = f"{counted(len(altered), 'word')} unlike the test set's, such as {example}"
        place = submission.place(sentence, token - int(test.tokens.offsets[sentence]))
        problems.add(Problem("altered-words", "warning", message, *place))
    return submission


def _without_document_rows(submission: Corpus, test: Corpus, problems: Problems) -> Corpus:
    """Tags cut from a file with -DOCSTART- lines include a tag for each of those."""
    assert test.documents is not None
    starts = test.tokens.offsets[:-1][changes(test.documents.codes)]
    if submission.labels is None or submission.tokens.offsets[-1] != test.tokens.offsets[-1] + len(starts):
        return submission
    rows = starts + np.arange(len(starts))
    if submission.tags[rows].used() != ["O"]:
        return submission
    shorter = replace(submission, tokens=submission.tokens.without(rows), labels=submission.labels.without(rows))
    shorter = shorter.take(np.flatnonzero(shorter.tokens.lengths))
    if not np.array_equal(shorter.tokens.offsets, test.tokens.offsets):
        return submission
    problems.add(Problem("docstart", "note", "skipped the tag of each -DOCSTART- line", submission.files.at(0)))
    return shorter


def _compare_words(given: Strings, wanted: Strings, tokens: Ragged, sentences: int) -> tuple[Ints, Ints]:
    """The tokens that are altered, and the sentences that are not the test set's, among the first `sentences`."""
    end = slice(int(tokens.offsets[sentences]))
    altered = given[end].differences(wanted[end])
    if not len(altered):
        return altered, altered
    pairs = mix(given[altered].keys(), wanted[altered].keys())
    _, examples, pair = np.unique(pairs, return_index=True, return_inverse=True)
    respelt = [*map(_is_respelt, given[altered[examples]].tolist(), wanted[altered[examples]].tolist())]
    replaced = altered[~np.array(respelt)[pair]]
    touched, misses = np.unique(tokens.sentence_of(replaced), return_counts=True)
    lengths = tokens.lengths[touched]
    foreign = touched[2 * misses >= lengths]
    if len(replaced) > max(1, MOST_ALTERED * len(wanted)):
        return altered, np.append(foreign, touched)[:1]

    # Sentences that have changed places, however alike they are.
    changed = np.unique(tokens.sentence_of(altered))
    ours, theirs = _sentence_keys(given, tokens, changed), _sentence_keys(wanted, tokens, changed)
    stray = changed[np.isin(ours, theirs) & np.isin(theirs, ours)].tolist()
    if sentences < len(tokens) or len(given) != len(wanted):  # The drift may have begun before a length showed it.
        stray += foreign[foreign == np.arange(sentences - len(foreign), sentences)].tolist()

    from Levenshtein import distance

    for sentence, miss, length in zip(*(column[misses > 1].tolist() for column in (touched, misses, lengths))):
        span = slice(*tokens.offsets[sentence : sentence + 2])
        is_shifted = distance(given[span].keys().tolist(), wanted[span].keys().tolist(), score_cutoff=miss) < miss
        if is_shifted or (length > 3 and miss > 0.75 * length):
            stray.append(sentence)
            break
    return altered, np.array(sorted(stray), np.intp)


def _is_respelt(given: str, wanted: str) -> bool:
    """Whether two words differ only by case, digits, quoting or damaged accents."""
    letters = [re.sub("[^a-z]", "", word.lower()) for word in (given, wanted)]
    return given.casefold() == wanted.casefold() or (letters[0] == letters[1] and letters[0] != "")


def _sentence_keys(words: Strings, tokens: Ragged, sentences: Ints) -> Keys:
    return words.run_keys(tokens.offsets[sentences], tokens.lengths[sentences])


def _drift(submission: Corpus, test: Corpus, sentence: int) -> Problem:
    """Describe the first difference, from this sentence on."""
    totals = f"there are {len(submission):,} sentences, and the test set has {len(test):,}"
    if sentence >= len(submission):
        last = len(submission) - 1
        place = submission.place(last, int(submission.tokens.lengths[last]))
        return Problem("too-short", "error", f"the submission ends early: {totals}", *place, FIX)
    if sentence >= len(test):
        return Problem("too-long", "error", f"the submission is too long: {totals}", *submission.place(sentence), FIX)
    if submission.words is None or test.words is None:
        sizes = submission.tokens.lengths[sentence], test.tokens.lengths[sentence]
        message = f"sentence {sentence + 1:,} has {counted(sizes[0], 'token')}, and in the test set it has {sizes[1]:,}"
        return Problem("misaligned", "error", message, *submission.place(sentence), FIX)
    if (other := _found_elsewhere(submission, test, sentence)) is not None:
        message = f"sentence {other + 1:,} of the test set stands where sentence {sentence + 1:,} should"
        return Problem(
            "misplaced", "error", f"{message}: sentences are missing or out of order", *submission.place(sentence), FIX
        )
    position, message = _first_edit(submission, test, sentence)
    return Problem("misaligned", "error", message, *submission.place(sentence, position), FIX)


def _found_elsewhere(submission: Corpus, test: Corpus, sentence: int) -> int | None:
    assert submission.words is not None and test.words is not None
    [key] = _sentence_keys(submission.words, submission.tokens, np.array([sentence]))
    alike = np.flatnonzero(test.tokens.lengths == submission.tokens.lengths[sentence])
    found = alike[_sentence_keys(test.words, test.tokens, alike) == key]
    return int(np.append(found[found > sentence], found)[0]) if len(found) else None


def _first_edit(submission: Corpus, test: Corpus, sentence: int) -> tuple[int, str]:
    """The position in the sentence, and the description, of the first edit that is more than a change of word."""
    from Levenshtein import editops

    longest = int(min(submission.tokens.lengths[sentence], test.tokens.lengths[sentence]))
    given, wanted = (_stream(corpus, sentence, longest + WINDOW) for corpus in (submission, test))
    edits = [edit for edit in editops(given, wanted) if edit[1] <= given.index(BREAK)]
    drifts = (e for e in edits if e[0] != "replace" or BREAK in (given[e[1]], wanted[e[2]]))
    kind, at, wanted_at = next(drifts, edits[0] if edits else ("replace", 0, 0))
    found, expected = (stream[min(i, len(stream) - 1)] for stream, i in ((given, at), (wanted, wanted_at)))
    where = f"after {quoted(given[at - 1])}" if found == BREAK else f"before {quoted(found)}"
    if kind == "insert":
        return (
            at,
            f"a blank line is missing {where}"
            if expected == BREAK
            else f"a token is missing {where}: {quoted(expected)}",
        )
    if kind == "delete":
        return (
            at,
            f"a blank line splits the sentence {where}" if found == BREAK else f"{quoted(found)} is an extra token",
        )
    names = ["the end of the sentence" if word == BREAK else quoted(word) for word in (found, expected)]
    return at, f"the words stop agreeing: {names[0]} stands for {names[1]}"


def _stream(corpus: Corpus, sentence: int, size: int) -> Sequence[str]:
    """Some words from a sentence on, with a mark after each sentence."""
    assert corpus.words is not None
    start = corpus.tokens.offsets[sentence]
    words = corpus.words[start : start + size].tolist()
    ends = corpus.tokens.offsets[sentence + 1 : sentence + 1 + size] - start
    for end in ends[ends < len(words)][::-1].tolist():
        words.insert(end, BREAK)
    return [*words, BREAK]
