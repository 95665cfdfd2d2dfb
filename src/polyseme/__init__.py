"""Word sense disambiguation for English.

>>> import polyseme
>>> model = polyseme.load()
>>> [str(word.sense) for word in model.tag("She dredged the canal.")]
['dredge%2:35:00::', 'canal%1:06:00::']
"""

import importlib
from typing import TYPE_CHECKING, Any

from polyseme.errors import InputError, ModelError, PolysemeError, ResourceError
from polyseme.version import VERSION

if TYPE_CHECKING:
    from polyseme.corpus.concordance import search
    from polyseme.corpus.discovery import discover
    from polyseme.corpus.indexing import index
    from polyseme.document import Cue, Document, Evidence, Span, Word
    from polyseme.evaluation.differences import compare
    from polyseme.evaluation.evaluate import evaluate
    from polyseme.formats.walking import read
    from polyseme.inventory.sense import Sense
    from polyseme.learning.from_examples.train import train
    from polyseme.learning.from_text.build import build
    from polyseme.learning.from_text.settings import BuildSettings
    from polyseme.model import Model, load
    from polyseme.syntax.parser_model import parser_folder

__version__ = VERSION
__all__ = [
    "BuildSettings",
    "Cue",
    "Document",
    "Evidence",
    "InputError",
    "Model",
    "ModelError",
    "PolysemeError",
    "ResourceError",
    "Sense",
    "Span",
    "Word",
    "build",
    "compare",
    "discover",
    "evaluate",
    "index",
    "load",
    "parser_folder",
    "read",
    "search",
    "train",
]

# Imported on first use: spaCy imports this package whenever it makes a pipeline of any kind.
_MODULES = {
    "BuildSettings": "learning.from_text.settings",
    "Cue": "document",
    "Document": "document",
    "Evidence": "document",
    "Model": "model",
    "Sense": "inventory.sense",
    "Span": "document",
    "Word": "document",
    "build": "learning.from_text.build",
    "compare": "evaluation.differences",
    "discover": "corpus.discovery",
    "index": "corpus.indexing",
    "search": "corpus.concordance",
    "evaluate": "evaluation.evaluate",
    "load": "model",
    "parser_folder": "syntax.parser_model",
    "read": "formats.walking",
    "train": "learning.from_examples.train",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
        return getattr(importlib.import_module(f"polyseme.{_MODULES[name]}"), name)
