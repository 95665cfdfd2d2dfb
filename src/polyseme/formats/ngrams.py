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

FILE_NAME = re.compile(r"[1-5]gm-\d+|googlebooks-.*|[1-5]-\d{5}-of-\d{5}|.*\dgrams?(\b|_).*")
_UNIVERSAL = "NOUN|VERB|ADJ|ADV|PRON|DET|ADP|NUM|CONJ|PRT|X|\\."
_PENN = r"CC|CD|DT|EX|FW|IN|JJ[RS]?|MD|NNP?S?|PDT|POS|PRP\$?|RB[RS]?|RP|TO|UH|VB[DGNPZ]?|WDT|WP|WRB"
_TAG = re.compile(rf"(?<=.)(?:_(?:{_UNIVERSAL})|/(?:{_PENN}))$")
_PLACEHOLDER = re.compile(rf"_(?:{_UNIVERSAL}|ROOT)_|.+=>.+")
_BOUNDARIES = {"<S>", "</S>", "<UNK>", "_START_", "_END_"}
_YEAR = re.compile(r"1[4-9]\d\d|20\d\d")


def read(source: Source) -> Iterator[tuple[list[str], int]]:
    """Yield each n-gram's words, without their tags, and its count over all years."""
    lines = ((number, line) for number, line in source.lines() if not line.isspace())
    sample = list(itertools.islice(lines, 1000))
    is_csv = bool(sample) and re.match(r'(?i)"?ngram"?,', sample[0][1]) is not None
    # A count can look like a year, but not on a thousand lines running.
    split = [line.split("\t") for _, line in sample]
    by_year = all(len(cells) > 3 and _YEAR.fullmatch(cells[1]) for cells in split)

    def counted() -> Iterator[tuple[str, int]]:
        for number, line in itertools.chain(sample[is_csv:], lines):
            ngram, *cells = next(csv.reader([line])) if is_csv else line.rstrip().split("\t")
            try:
                yield ngram, _count(cells, by_year)
            except (ValueError, IndexError) as error:
                raise InputError(
                    f"{source.name}:{number}: not an n-gram and its count. Use the layout of Web "
                    "1T or Google Books, with tabs between the columns and digits alone in a count."
                ) from error

    for ngram, years in itertools.groupby(counted(), lambda pair: pair[0]):
        words = ngram.split()
        # Google repeats an n-gram with bare tags in place of its words.
        if words and not any(map(_PLACEHOLDER.fullmatch, words)):
            plain = ["." if word in _BOUNDARIES else _TAG.sub("", word) for word in words]
            yield plain, sum(count for _, count in years)


def _count(cells: Sequence[str], by_year: bool) -> int:
    if "," in cells[0]:
        years = [year.split(",") for year in cells]
        if not all(len(year) == 3 and _YEAR.fullmatch(year[0]) for year in years):
            raise ValueError(cells)  # Such as a count with commas between its thousands.
        counts = [int(count) for _, count, _ in years]
    else:
        counts = [int(cells[by_year])]
    if min(counts) < 0:
        raise ValueError(counts)
    return sum(counts)
