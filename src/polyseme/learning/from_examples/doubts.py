"""Report what looks wrong in labelled data, with its file and line."""

import difflib
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

PLACES_SHOWN = 10

log = logging.getLogger(__name__)


def warn_of(problems: Sequence[tuple[str, str]], shown: int = PLACES_SHOWN) -> None:
    """Warn of the first few problems of one kind, and count the rest."""
    for number, (place, problem) in enumerate(problems[:shown], 1):
        rest = len(problems) - shown if number == shown else 0
        log.warning("%s: %s%s.", place, problem, f" (and {rest:,} more like it)" if rest else "")


def warn_of_strays(uses: Iterable[tuple[str, str, str]]) -> None:
    """Each use is a word, a label of the user's own, and a place."""
    places: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for lemma, label, place in uses:
        places[lemma][label].append(place)
    for labels in places.values():
        counts = Counter({label: len(found) for label, found in labels.items()})
        for stray, usual in _strays(counts):
            advice = f"is {stray!r} a slip for {usual!r}? It is kept; --relabel can correct it"
            warn_of([(place, advice) for place in labels[stray]])


def _strays(counts: Counter[str]) -> Iterator[tuple[str, str]]:
    """A stray label differs from a commoner one in its case, or is rare and nearly the same."""
    labels = [label for label, _ in counts.most_common()]
    for place, label in enumerate(labels):
        for usual in labels[:place]:
            alike = difflib.SequenceMatcher(None, label, usual).ratio() >= 0.75
            numbered = re.sub(r"\d+|\b\w$|_\w$", "", label) == re.sub(r"\d+|\b\w$|_\w$", "", usual)
            edits = sum(line[0] != " " for line in difflib.ndiff(label, usual))
            slip = alike and edits <= 2 and not numbered and 2 * counts[label] <= counts[usual]
            if slip or label.casefold() == usual.casefold():
                yield label, usual
                break
