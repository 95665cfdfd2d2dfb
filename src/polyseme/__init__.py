"""Word sense disambiguation for English.

>>> import polyseme
>>> model = polyseme.load()
>>> [str(word.sense) for word in model.tag("She dredged the canal.")]
['dredge%2:35:00::', 'canal%1:06:00::']
"""

import importlib
from typing import TYPE_CHECKING, Any

from polyseme.errors import InputError, ModelError, PolysemeError, ResourceError

if TYPE_CHECKING:
    from polyseme.building.build import build
    from polyseme.building.settings import BuildSettings
    from polyseme.comparison import compare
    from polyseme.document import Document, Span
    from polyseme.evaluation.evaluate import evaluate
    from polyseme.formats import read
    from polyseme.model import Model, load
    from polyseme.training.train import train
    from polyseme.word import Evidence, Word
    from polyseme.wordnet.inventory import Sense

__version__ = "0.1.0"
__all__ = [
    "BuildSettings",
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
    "evaluate",
    "load",
    "read",
    "train",
]

# Imported on first use: spaCy imports this package whenever it makes a pipeline of any kind.
_MODULES = {
    "BuildSettings": "building.settings",
    "Document": "document",
    "Evidence": "word",
    "Model": "model",
    "Sense": "wordnet.inventory",
    "Span": "document",
    "Word": "word",
    "build": "building.build",
    "compare": "comparison",
    "evaluate": "evaluation.evaluate",
    "load": "model",
    "read": "formats",
    "train": "training.train",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'polyseme' has no attribute {name!r}")
        return getattr(importlib.import_module(f"polyseme.{_MODULES[name]}"), name)
