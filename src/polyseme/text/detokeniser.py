"""Running text from the tokens of a tagged corpus."""

import re

_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}"}
_ATTACHED = re.compile(r"[.,;:!?)\]}%]+|''|-R[RC]B-|n't|'(s|re|ve|m|d|ll)", re.IGNORECASE)
_OPENING = {"``", "(", "[", "{", "$", "-LRB-", "-LCB-"}


class TextBuilder:
    """Spaces tokens as a writer would, since the parser and the encoder learned from such text."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""

    def add(self, token: str) -> tuple[int, int]:
        """Append a token and return its span. A multiword's `_` becomes a space."""
        gap = "" if self._gap == " " and _ATTACHED.fullmatch(token) else self._gap
        text = " ".join(_TREEBANK.get(token, token).replace("_", " ").split()) or token
        start = self._length + len(gap)
        self._parts += gap, text
        self._length = start + len(text)
        self._gap = "" if token in _OPENING else " "
        return start, self._length

    def end_paragraph(self) -> None:
        self._gap = "\n\n" if self._parts else ""

    def text(self) -> str:
        return "".join(self._parts)
