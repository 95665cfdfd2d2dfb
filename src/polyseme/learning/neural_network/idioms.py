"""Which of WordNet's multiwords SemCor's annotators usually took as one word, and which not."""

from collections import defaultdict
from collections.abc import Iterable

from polyseme.document import Document
from polyseme.parts.contents import Contents
from polyseme.syntax import multiwords
from polyseme.targets.blocks import blocks

MIN_OCCURRENCES = 2


def learn_idioms(documents: Iterable[Document], contents: Contents) -> dict[str, bool]:
    """Return the verdicts that differ from what the parse alone suggests."""
    verdicts = defaultdict(list)
    doubtful = set()
    for document in documents:
        for block in blocks(document, contents):
            analysis = block.analysis()
            tokens = analysis.tokens
            labelled = {span.start: span for span in block.spans or ()}
            for row, start in enumerate(tokens.starts.tolist()):
                for found in multiwords.matches(contents.inventory, analysis, row):
                    inside = [labelled.get(place) for place in tokens.starts[found.rows].tolist()]
                    if any(inside) and multiwords.fits(contents.inventory, analysis, found):
                        end = int(tokens.ends[found.rows[-1]])
                        verdicts[found.entry].append(
                            start in labelled and labelled[start].end >= end
                        )
                        if multiwords.is_doubtful(tokens, found):
                            doubtful.add(found.entry)
    # A noun such as "hot dog" is worth finding even where the annotators passed over it.
    return {
        entry: usual
        for entry, votes in sorted(verdicts.items())
        if len(votes) >= MIN_OCCURRENCES
        and (usual := 2 * sum(votes) >= len(votes)) == (entry in doubtful)
        and (not entry.endswith("NOUN") or (len(votes) > 3 and not any(votes)))
    }
