"""Read a wordnet in WN-LMF, the Global WordNet Association's XML."""

import math
import re
from collections.abc import Container, Iterator, Mapping
from typing import IO, NamedTuple

from lxml import etree

from polyseme.inventory.base import Inventory
from polyseme.inventory.compiler import POS_OF_TYPE, Listing, Synset, Wordnet, ancestors
from polyseme.inventory.language import is_english
from polyseme.inventory.morphology import fold

_PARENTS = "hypernym", "instance_hypernym"
# Open English WordNet spells a sense key in a sense's id, as in `oewn-bank__1.14.00..`.
_KEY_IN_ID = re.compile(r".+__([1-5])\.(\d\d)\.(\d\d)\.(.*)\.(\d*)")
_ESCAPES = {"-sp-": "_", "-ap-": "'", "-apos-": "'"}
_ILI = re.compile(r"i([1-9]\d{0,6})")


class _Sense(NamedTuple):
    id: str
    key: str
    entry: str  # Its LexicalEntry's id.
    word: str
    synset: str
    relatives: list[str]  # Senses.
    number: float  # Among its word's, if the file says.


class _Synset(NamedTuple):
    id: str
    ili: int
    supersense: str
    members: list[str]  # Ids of entries or of senses, for their order.
    gloss: str
    relations: list[tuple[str, str]]


class Lexicons:
    """All the lexicons of one file. A fault of the file is a `ValueError` that says what it is."""

    def __init__(self, file: IO[bytes]) -> None:
        self.names: list[str] = []
        self._senses: list[_Sense] = []
        self._synsets: list[_Synset] = []
        self._types: dict[str, str] = {}  # Of synsets, as their words have them.
        self._exceptions: list[str] = []
        events = etree.iterparse(
            file,
            events=("start", "end"),
            tag=("Lexicon", "LexiconExtension", "LexicalEntry", "Synset"),
            resolve_entities=False,
            no_network=True,
        )
        for event, element in events:
            if event == "start" and element.tag.startswith("Lexicon"):
                self._open(element)
            elif event == "end" and element.tag in ("LexicalEntry", "Synset"):
                (self._entry if element.tag == "LexicalEntry" else self._synset)(element)
                element.clear()
        if not self._senses:
            raise ValueError("it has no Lexicon with nouns, verbs, adjectives or adverbs")

    def wordnet(self, base: Inventory) -> Wordnet:
        """`base` lends its irregular forms, and its frequencies through the interlingual index."""
        synsets = {synset.id: synset for synset in self._synsets}
        senses: dict[str, list[_Sense]] = {}
        for sense in self._senses:
            if sense.synset not in synsets:
                raise ValueError(
                    f"the sense {sense.id} has the synset {sense.synset}, which it lacks"
                )
            senses.setdefault(sense.synset, []).append(sense)
        rows = {name: row for row, name in enumerate(senses)}
        row_of_sense = {sense.id: rows[sense.synset] for sense in self._senses}
        frequencies = dict(zip(base.ilis.tolist(), base.array("bnc_counts").tolist(), strict=True))
        compiled = []
        for name, its in senses.items():
            synset = synsets[name]
            order = {member: n for n, member in enumerate(synset.members)}
            its.sort(key=lambda sense: order.get(sense.entry, order.get(sense.id, len(order))))
            links = [rows[other] for _, other in synset.relations if other in rows]
            near = [row_of_sense[r] for sense in its for r in sense.relatives if r in row_of_sense]
            compiled.append(
                Synset(
                    id=f"{name} {self._types[name]}",
                    ili=synset.ili,
                    supersense=synset.supersense,
                    members=[sense.word for sense in its],
                    gloss=synset.gloss,
                    parents=[rows[parent] for parent in _parents(name, synsets, rows)],
                    relatives=[*links, *near],
                    frequency=frequencies.get(synset.ili, 0.0),
                )
            )
        compiled = _with_frequencies_from_below(compiled)
        lent = (
            f"{p} {form} {' '.join(its)}" for (form, p), its in base.morphology.exceptions.items()
        )
        lexnames = sorted({synset.supersense for synset in compiled})
        if len(lexnames) > 255:
            raise ValueError(f"it has {len(lexnames)} lexicographer files, and the limit is 255")
        return Wordnet(compiled, list(self._listings(rows)), lexnames, [*lent, *self._exceptions])

    def _listings(self, rows: dict[str, int]) -> Iterator[Listing]:
        """Entries that differ only in their capitals become one, the lower-case senses first."""
        seen: set[object] = set()
        for rank, sense in enumerate(
            sorted(self._senses, key=lambda s: (not s.word.islower(), s.number))
        ):
            entry = f"{fold(sense.word)} {POS_OF_TYPE[self._types[sense.synset]]}"
            if (entry, sense.synset) not in seen:
                seen.add((entry, sense.synset))
                yield Listing(
                    entry, rank, sense.id if sense.key in seen else sense.key, rows[sense.synset]
                )
                seen.add(sense.key)

    def _open(self, lexicon: etree._Element) -> None:
        name, language = _needed(lexicon, "id"), _needed(lexicon, "language")
        if lexicon.tag == "LexiconExtension":
            raise ValueError(f"{name} only extends another wordnet")
        if not is_english(language):
            raise ValueError(f"the language of {name} is {language!r}, and Polyseme tags English")
        self.names.append(f"{name}:{lexicon.get('version', '')}".rstrip(":"))

    def _entry(self, entry: etree._Element) -> None:
        if (lemma := entry.find("Lemma")) is None:
            raise ValueError(f"line {entry.sourceline}: a LexicalEntry has no Lemma")
        word, kind = "_".join(_needed(lemma, "writtenForm").split()), lemma.get("partOfSpeech", "")
        if kind not in POS_OF_TYPE or not fold(word):
            return
        for form in filter(
            None, (fold(each.get("writtenForm", "")) for each in entry.iterfind("Form"))
        ):
            self._exceptions.append(f"{POS_OF_TYPE[kind]} {form} {fold(word)}")
        for sense in entry.iterfind("Sense"):
            name, synset = _needed(sense, "id"), _needed(sense, "synset")
            self._types.setdefault(synset, kind)
            relatives = [each.get("target", "") for each in sense.iterfind("SenseRelation")]
            number = int(n) if (n := sense.get("n", "")).isdecimal() else math.inf
            key = _dublin_core(sense, "identifier") or _key_in(name, word) or name
            self._senses.append(
                _Sense(name, key, entry.get("id", ""), word, synset, relatives, number)
            )

    def _synset(self, synset: etree._Element) -> None:
        definition, *examples = (
            " ".join((text or "").replace('"', "'").split())
            for text in (
                synset.findtext("Definition"),
                *(e.text for e in synset.iterfind("Example")),
            )
        )
        ili = _ILI.fullmatch(synset.get("ili", ""))
        relations = synset.iterfind("SynsetRelation")
        self._synsets.append(
            _Synset(
                _needed(synset, "id"),
                int(ili[1]) if ili else 0,
                synset.get("lexfile") or _dublin_core(synset, "subject") or "",
                synset.get("members", "").split(),
                definition + "".join(f'; "{example}"' for example in examples),
                [(each.get("relType", ""), each.get("target", "")) for each in relations],
            )
        )


def _parents(name: str, synsets: Mapping[str, _Synset], rows: Container[str]) -> Iterator[str]:
    """A synset that has no word is passed over, for its own parents."""
    seen, pending = {name}, [name]
    while pending:
        for kind, other in synsets[pending.pop()].relations:
            if kind in _PARENTS and other in synsets and other not in seen:
                seen.add(other)
                if other in rows:
                    yield other
                else:
                    pending.append(other)


def _with_frequencies_from_below(synsets: list[Synset]) -> list[Synset]:
    """A synset that WordNet 3.0 lacks is at least as frequent as any below it."""
    parents, least = [s.parents for s in synsets], [s.frequency for s in synsets]
    for row, synset in enumerate(synsets):
        for above in ancestors(row, parents) if synset.frequency else ():
            least[above] = max(least[above], synset.frequency)
    return [s._replace(frequency=frequency) for s, frequency in zip(synsets, least, strict=True)]


def _needed(element: etree._Element, name: str) -> str:
    if not (value := " ".join(element.get(name, "").split())):
        raise ValueError(f"line {element.sourceline}: a {element.tag} has no {name}")
    return value


def _dublin_core(element: etree._Element, name: str) -> str | None:
    """Its namespace differs between the format's versions."""
    return next((str(v) for k, v in element.items() if str(k).endswith(f"}}{name}")), None)


def _key_in(name: str, word: str) -> str | None:
    if not (parts := _KEY_IN_ID.fullmatch(name)):
        return None
    lexical = ":".join(parts.groups())
    for escape, character in _ESCAPES.items():
        lexical = lexical.replace(escape, character)
    return f"{word.lower()}%{lexical}"
