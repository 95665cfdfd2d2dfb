"""What writing into a model would lose or mix, which the user must ask for with `--replace`."""

from polyseme.storage.part import Part
from polyseme.storage.updating import Parts


def of_other_corpora(held: Parts, incoming: Parts) -> list[str]:
    """Name the held parts that were built from another corpus than the incoming ones."""
    built = [part for part in incoming.values() if "corpus_words" in part.facts]
    return [
        name
        for name, part in held.items()
        if built and "corpus_words" in part.facts and not any(_share_corpus(part, b) for b in built)
    ]


def _share_corpus(first: Part, second: Part) -> bool:
    """Format 1 recorded only a corpus's size."""
    fact = "corpus" if "corpus" in first.facts and "corpus" in second.facts else "corpus_words"
    return bool(first.facts[fact] == second.facts[fact])
