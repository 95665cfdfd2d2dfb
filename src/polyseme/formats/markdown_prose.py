"""Markdown (CommonMark, with tables) as input. As with HTML, only its prose is tagged."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from polyseme.document import Document
from polyseme.errors import InputError
from polyseme.formats.html_prose import OMITTED, Flow
from polyseme.formats.source import Source
from polyseme.inventory.base import Inventory

MAX_NESTING = 100
_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\r?\n(.*?)\n(?:\1|\.\.\.)[ \t]*(?=\r?\n|\Z)")
_LINE_END = re.compile(r"\r\n?|\n")
_RUN = re.compile(r"[^\s|]+|\|")  # A table's cell loses the backslash before a bar.


def read(source: Source, inventory: Inventory) -> Iterator[Document]:
    flow = Flow(text := source.text())
    body = _after_front_matter(text)
    line_starts = [body, *(end.end() for end in _LINE_END.finditer(text, body)), len(text)]
    position = 0
    for block in _parser().parse(text[body:]):
        start, end = (line_starts[line] for line in block.map or (0, 0))
        if block.level >= MAX_NESTING - 1:  # The parser would drop what lies deeper.
            raise InputError(f"{source.name}: is nested deeper than the limit of {MAX_NESTING}.")
        if block.type == "html_block":
            flow.add_html(start, end)
            flow.add_gap("\n\n")
        elif block.type == "inline":
            places = _places(block.content, text, max(start, position))
            position = max(position, max(places.values(), default=0) + 1) if places else position
            flow.start("p")
            _add_inline(flow, block.children or (), places)
            flow.end("p")
    yield flow.document(source.name)


def _after_front_matter(text: str) -> int:
    """Between two rules there may just as well be a slide, so YAML must be a mapping to count."""
    if not (block := _FRONT_MATTER.match(text)):
        return 0
    try:
        is_settings = block[1] == "+++" or isinstance(
            yaml.compose(block[2], yaml.SafeLoader), yaml.MappingNode
        )
    except (yaml.YAMLError, RecursionError):
        return 0
    return block.end() if is_settings else 0


def _places(content: str, text: str, position: int) -> dict[int, int]:
    """Find a block's content in the file. It lacks only its lines' markers and indents."""
    places: dict[int, int] = {}
    for run in _RUN.finditer(content):
        position = text.index(run[0], position)
        places.update(zip(range(*run.span()), range(position, position + len(run[0])), strict=True))
        position += len(run[0])
    return places


def _add_inline(flow: Flow, tokens: Sequence[Token], places: dict[int, int]) -> None:
    is_address = False
    for token in tokens:
        start, end = token.meta["span"]
        if token.markup == "autolink":
            is_address = token.nesting > 0
            flow.add_gap(OMITTED if is_address else "")
        elif token.type == "text" and not is_address:
            for piece in re.finditer(rf"{_RUN.pattern}|\s+", token.content):
                if (place := places.get(start + piece.start())) is None:
                    flow.add_gap(" ")
                else:
                    flow.add_text(piece[0], place, place + len(piece[0]))
        elif token.type == "text_special":  # An entity, or a character after a backslash.
            flow.add_text(token.content, places[start], places.get(end - 1, places[start]) + 1)
        elif token.type == "html_inline":
            flow.add_html(places[start], places[end - 1] + 1)
        elif token.type == "code_inline":
            flow.add_gap(OMITTED)
        elif token.type in ("softbreak", "hardbreak", "image"):
            flow.add_gap(" ")


@functools.cache
def _parser() -> MarkdownIt:
    """The parser gives only a block's lines, so each inline rule is made to note what it read."""
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable(
        ["table", "strikethrough"]
    )
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.disable(["fragments_join", "text_join"])
    ruler = parser.inline.ruler
    ruler.push("character", _character)
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(), strict=True):
        ruler.at(name, functools.partial(_noting, rule))
    return parser


def _character(state: StateInline, silent: bool) -> bool:
    if not silent:
        state.push("text", "", 0).content = state.src[state.pos]
    state.pos += 1
    return True


def _noting(rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
    start, count = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    if state.pending:
        state.pushPending()
    for token in state.tokens[count:]:
        token.meta.setdefault("span", (start, state.pos))
        start += len(token.content) if token.type == "text" else 0  # A run of `*` is one each.
    return True
