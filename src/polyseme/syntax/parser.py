"""spaCy's tagger and dependency parser, and nothing else of its pipeline."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from polyseme.errors import ResourceError
from polyseme.parse import LABEL_IDS, TAG_IDS, Parse
from polyseme.syntax.parser_model import parser_folder

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MAX_VOCABULARY = 200_000


class Parser:
    """Parses tidy passages, and loads spaCy when first asked to. Threads may share one."""

    def __init__(self) -> None:
        self._nlp: Language | None = None
        self._lock = threading.Lock()

    def parse(self, passages: Sequence[str | list[str]]) -> Parse:
        """Parse passages, each a text or its tokens and none empty, into one table."""
        from spacy.tokens import Doc

        with self._lock:
            # spaCy keeps every word that it meets. Its own remedy, a memory zone, would switch
            # off the tokeniser's cache.
            if self._nlp is None or len(self._nlp.vocab) > MAX_VOCABULARY:
                self._nlp = _pipeline()
            given = (p if isinstance(p, str) else Doc(self._nlp.vocab, p) for p in passages)
            return Parse.join([columns(doc) for doc in self._nlp.pipe(given, batch_size=64)])


def _pipeline() -> "Language":
    import spacy
    from thinc.api import NumpyOps

    folder = parser_folder()
    try:
        nlp = spacy.load(folder, exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"{folder}: the parser model is damaged. Run `polyseme download` to mend it."
        ) from error
    nlp.tokenizer.max_cache_size = MAX_VOCABULARY  # type: ignore[union-attr]
    # NumPy's BLAS multiplies these matrices several times faster than thinc's own BLIS.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        for layer in component.model.walk():  # type: ignore[attr-defined]
            layer.ops = ops
    return nlp


def columns(doc: "Doc") -> Parse:
    """Convert a document that any of spaCy's English pipelines has tagged."""
    strings = doc.vocab.strings
    table = doc.to_array(["ORTH", "TAG", "DEP", "SPACY", "SENT_START", "HEAD"])
    words, tags, labels = ([strings[key] for key in column] for column in table.T[:3].tolist())
    return Parse(
        words=words,
        spaces=table[:, 3] == 1,
        sentence_starts=table[:, 4] == 1,
        tags=np.array([TAG_IDS.get(tag, 0) for tag in tags], np.uint8),
        labels=np.array([LABEL_IDS.get(label, 0) for label in labels], np.uint8),
        heads=table[:, 5].astype(np.int64) + np.arange(len(doc)),
    )
