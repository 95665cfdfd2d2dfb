"""N-gram counts in the layouts of Web 1T and Google Books.

| Layout | A line |
|---|---|
| Web 1T | n-gram, count |
| Google Books 2009 | n-gram, year, count, pages, volumes |
| Google Books 2012 | n-gram, year, count, volumes |
| Google Books 2020 | n-gram, then `year,count,volumes` for each year |
| Summed over the years | n-gram, count and more columns; or CSV headed `ngram,freq` |
"""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence

from polyseme.errors import InputError
from polyseme.formats.source import Source

LOOKAHEAD = 50_000  # N-grams, in which a file shows whether it has any without tags.
_FILE_NAME = re.compile(r"[1-5]gm-\d+|vocab|googlebooks-.*|[1-5]-\d{5}-of-\d{5}|.*\dgrams?(\b|_).*")
_TOTALS = re.compile(r"(.*-)?total_?counts(-.*)?|total")
_COUNTED_LINE = re.compile(r"[^\t]+\t\d[\d,.\s]*$")
_UNIVERSAL = "NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\\."
_PENN = r"CC|CD|DT|EX|FW|IN|JJ[RS]?|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WDT|WP|WRB"
_GOOGLE_TAG = re.compile(rf"(?<=.)_(?:{_UNIVERSAL})$")
_TAG = re.compile(rf"{_GOOGLE_TAG.pattern}|(?<=.)/(?:{_PENN})$")
_PLACEHOLDER = re.compile(rf"_(?:{_UNIVERSAL}|ROOT)_|.+=>.+")
_BOUNDARIES = {"<S>", "</S>", "<UNK>", "_START_", "_END_"}
_YEAR = re.compile(r"1[4-9]\d\d|20\d\d")


def kind_of(file_name: str, head: str) -> str | None:
    """Tell counts, and the files that are published beside them, from prose of a like name."""
    stem, lines = (
        file_name.partition(".")[0],
        [line for line in head.split("\n") if line.strip()][:20],
    )
    is_counted = 2 * sum(bool(_COUNTED_LINE.match(line)) for line in lines) >= len(lines) > 0
    is_counted = is_counted or bool(re.match(r'(?i)"?ngram"?,', head))
    if _TOTALS.fullmatch(stem) and re.fullmatch(r"[\d,\s]+", head):
        return "a list of n-gram totals"
    if stem == "vocab_cs" and is_counted:
        return "a sorted copy of Web 1T's vocab"
    if re.fullmatch(r"[1-5]gm\.idx", file_name):
        return "an index of Web 1T"
    return "ngrams" if _FILE_NAME.fullmatch(stem) and is_counted else None


def read(source: Source) -> Iterator[tuple[list[str], int]]:
    """Yield each n-gram's words, without their tags, and its count over all years."""
    lines = ((number, line) for number, line in source.lines() if not line.isspace())
    sample = list(itertools.islice(lines, 1000))
    is_csv = bool(sample) and re.match(r'(?i)"?ngram"?,', sample[0][1]) is not None
    # A count can look like a year, but not on a thousand lines running.
    split = [line.split("\t") for _, line in sample]
    by_year = all(len(cells) > 3 and _YEAR.fullmatch(cells[1]) for cells in split)

    def counted() -> Iterator[tuple[str, int]]:
        for number, line in itertools.chain(sample[1:] if is_csv else sample, lines):
            ngram, *cells = next(csv.reader([line])) if is_csv else line.rstrip().split("\t")
            try:
                yield ngram, _count(cells, by_year)
            except (ValueError, IndexError) as error:
                raise InputError(
                    f"{source.name}:{number}: not an n-gram and its count. Use the layout of Web "
                    "1T or Google Books, with tabs between the columns and digits alone in a count."
                ) from error

    found = _summed(counted())
    first = list(itertools.islice(found, LOOKAHEAD))
    # Google lists an n-gram again with tags on some or all of its words. One copy is wanted.
    # That is the plain one, which may lie in another file, unless these have nothing but full tags.
    is_all_tagged = all(_tagged_share(w) == 1 for w, _ in first if not _BOUNDARIES.issuperset(w))
    for words, count in itertools.chain(first, found):
        if _tagged_share(words) == (1 if is_all_tagged else 0):
            yield ["." if word in _BOUNDARIES else _TAG.sub("", word) for word in words], count


def _summed(counted: Iterator[tuple[str, int]]) -> Iterator[tuple[list[str], int]]:
    """Add up each n-gram's years. Leave out those with a bare tag, and a spreadsheet's total."""
    total = 0
    for ngram, years in itertools.groupby(counted, lambda pair: pair[0]):
        words, count = ngram.split(), sum(count for _, count in years)
        is_total = count == total and re.fullmatch(r"(?i)(grand )?totals?:?|sum:?", ngram.strip())
        total += count
        if words and not is_total and not any(map(_PLACEHOLDER.fullmatch, words)):
            yield words, count


def _tagged_share(words: Sequence[str]) -> float:
    tagged = [bool(_GOOGLE_TAG.search(word)) for word in words if word not in _BOUNDARIES]
    return sum(tagged) / max(len(tagged), 1)


def _count(cells: Sequence[str], by_year: bool) -> int:
    if "," in cells[0]:
        years = [year.split(",") for year in cells]
        if not all(len(year) == 3 and _YEAR.fullmatch(year[0]) for year in years):
            raise ValueError(cells)  # Such as a count with commas between its thousands.
        counts = [int(count) for _, count, _ in years]
    else:
        counts = [int(cells[1 if by_year else 0])]
    if min(counts) < 0:
        raise ValueError(counts)
    return sum(counts)
