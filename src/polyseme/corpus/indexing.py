"""`polyseme index`: tag a corpus into Parquet files, and later only what has changed in it."""

import dataclasses
import functools
import json
import logging
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyseme.corpus import tables
from polyseme.corpus.catalogue import Catalogue
from polyseme.corpus.index_folder import TABLES, WORK, Manifest, senses_hash
from polyseme.corpus.workers import workers_in
from polyseme.document import Document, Reason, Word
from polyseme.errors import InputError
from polyseme.formats.walking import Paths, as_paths, read
from polyseme.methods import methods_for
from polyseme.model import Location, Model, load
from polyseme.storage.manifest import INDEX_MANIFEST
from polyseme.storage.part import short_hash
from polyseme.storage.progress import bar
from polyseme.tagger import Tagger
from polyseme.targets.blocks import Block
from polyseme.text.passages import BLOCK_CHARACTERS
from polyseme.threads import in_batches
from polyseme.version import VERSION

WORDS = {
    "document": "BIGINT",
    "start": "INTEGER",
    "end": "INTEGER",
    "text": "VARCHAR",
    "lemma": "VARCHAR",
    "pos": "VARCHAR",
    "sense": "VARCHAR",
    "synset": "VARCHAR",
    "confidence": "DOUBLE",
    "reason": "VARCHAR",
}
_LEFT_OUT = Reason.FUNCTION, Reason.NO_WORD

log = logging.getLogger(__name__)


class Indexed(NamedTuple):
    """How many documents an index has, and how many the run tagged and dropped."""

    documents: int
    tagged: int
    dropped: int


def index(
    corpus: Paths,
    out: Location,
    *,
    model: Model | None = None,
    method: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    lines: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Indexed:
    """Make the folder `out` an index of the corpus. It holds the corpus's text.

    The same call resumes one that was stopped. The model and the method are by default those that
    the index has; with others, every document is tagged again.
    """
    folder = Path(out).resolve()
    earlier = _earlier(folder, corpus)
    model = model or (earlier.open_model(folder) if earlier else load())
    manifest = _manifest(model, method or (earlier.method if earlier else "auto"))
    model.tag("It fails here, and not in each worker, if it cannot tag.", manifest.method)
    documents = read(
        corpus, format, encoding=encoding, lines=lines, inventory=model.contents.inventory
    )
    with workers_in(folder / WORK, workers, scheduler, progress) as team:
        if not (earlier := _earlier(folder, corpus)) or not earlier.files:
            manifest.write(folder)
        known = _known(folder, earlier, manifest)
        with bar("Reading the corpus", None, show=progress):
            catalogue = Catalogue(documents, known, team.folder)
        if not catalogue.keys:
            raise InputError(f"{as_paths(corpus)[0]}: holds no document. Name a corpus that does.")
        settings = manifest.model, manifest.inventory, manifest.method, manifest.tagger
        tasks = [path for batch in catalogue.untagged for path in batch.tasks]
        done = team.run("Tagging", tag_texts, [(*settings, t) for t in tasks], kind=tables.PARQUET)
        tagged = dict(zip(tasks, done, strict=True))
        files = {
            "words": dict(_words(folder / "words", known, catalogue, tagged)),
            "documents": dict(_documents(folder / "documents", catalogue)),
        }
        dataclasses.replace(manifest, files=files).write(folder)
        _tidy(folder, files)
    fresh, gone = len(catalogue.keys - known.keys()), len(known.keys() - catalogue.keys)
    return Indexed(len(catalogue.keys), fresh, gone)


def tag_texts(
    path: str | None, inventory: str | None, method: str, signature: str, texts: Path, out: Path
) -> None:
    tagger = _tagger(path, inventory, method, signature)

    def lines(records: list[dict[str, Any]]) -> list[str]:
        blocks = [
            Block(Document(r["text"]), r["start"], r["end"], None, tagger.contents) for r in records
        ]
        return [
            _line(record["document"], record["shift"], word)
            for record, words in zip(records, tagger.words(blocks), strict=True)
            for word in words
            if word.reason not in _LEFT_OUT
        ]

    records = map(json.loads, texts.read_bytes().splitlines())
    written = in_batches(lines, records, lambda r: len(r["text"]), BLOCK_CHARACTERS, 1)
    with tempfile.TemporaryDirectory(dir=texts.parent) as scratch:
        Path(scratch, "words.jsonl").write_text("".join(written), encoding="utf-8")
        tables.write(f"FROM {tables.json_lines(Path(scratch, 'words.jsonl'), WORDS)}", out)


def _line(document: int, shift: int, word: Word) -> str:
    sense, confidence = word.sense, word.confidence and round(word.confidence, 4)
    place = document, word.start + shift, word.end + shift, word.text, word.lemma, word.pos
    cells = *place, sense and sense.key, sense and sense.synset, confidence, word.reason
    return json.dumps(dict(zip(WORDS, cells, strict=True))) + "\n"


@functools.lru_cache(maxsize=1)
def _tagger(path: str | None, inventory: str | None, method: str, signature: str) -> Tagger:
    model = load(path, inventory)
    if _manifest(model, method).tagger != signature:
        raise InputError(f"{path}: the model changed while it was tagging. Run the command again.")
    return Tagger(methods_for(method, model.contents), every_word=True)


def _manifest(model: Model, method: str) -> Manifest:
    shelf = model.contents.shelf
    parts = {name: shelf[name].signature for name in {**shelf.default, **shelf.own}}
    path, tagger = str(model.path) if model.path else None, short_hash([parts, method, VERSION])
    return Manifest(path, model.inventory, method, senses_hash(model), tagger)


def _earlier(folder: Path, corpus: Paths) -> Manifest | None:
    """Return what the folder holds, or refuse one that an index must not be written to."""
    if any(path.resolve().is_relative_to(folder) for path in as_paths(corpus)):
        raise InputError(f"{folder}: holds the corpus too. Name another folder for the index.")
    if (folder / INDEX_MANIFEST).is_file():
        return Manifest.read(folder)
    if folder.exists() and not (
        folder.is_dir() and all(path.name in (WORK, ".DS_Store") for path in folder.iterdir())
    ):
        raise InputError(f"{folder}: exists and is not an index. Name a new or empty folder.")
    return None


def _known(folder: Path, earlier: Manifest | None, manifest: Manifest) -> dict[int, Path]:
    """Return the file of each document whose words can be kept."""
    if earlier is None or not earlier.files:
        return {}
    if earlier.tagger != manifest.tagger:
        log.info("%s: the model or the method has changed, so all is tagged again.", folder)
        return {}
    return {key: path for path in earlier.whole_files(folder, "words") for key in tables.keys(path)}


def _words(
    folder: Path, known: Mapping[int, Path], catalogue: Catalogue, tagged: Mapping[Path, Path]
) -> Iterator[tuple[str, int]]:
    """Yield the files' names and sizes. Rows are sorted by lemma, so a search skips most."""
    held: dict[Path, list[int]] = {}
    for key, path in known.items():
        held.setdefault(path, []).append(key)
    groups = []
    for path, keys in held.items():
        if catalogue.keys.issuperset(keys):
            yield path.name, path.stat().st_size
        elif kept := [key for key in keys if key in catalogue.keys]:
            groups.append(([path], kept))
    groups += [([tagged[task] for task in b.tasks], b.keys) for b in catalogue.untagged if b.keys]
    for sources, keys in groups:
        out = folder / f"{short_hash([[path.name for path in sources], keys])}.parquet"
        query = f"FROM {tables.parquet(sources)} WHERE document IN (SELECT unnest(?))"
        tables.write(f"{query} ORDER BY lemma, document, start", out, keys)
        yield out.name, out.stat().st_size


def _documents(folder: Path, catalogue: Catalogue) -> Iterator[tuple[str, int]]:
    for number, query in enumerate(catalogue.queries()):
        out = folder / f"{number:06}-{short_hash(query.replace(str(folder.parent), ''))}.parquet"
        tables.write(query, out)
        yield out.name, out.stat().st_size


def _tidy(folder: Path, files: Mapping[str, Mapping[str, int]]) -> None:
    """Delete what the manifest does not list. It may hold text that the corpus no longer has."""
    for table in TABLES:
        for path in (folder / table).glob("*.parquet"):
            if path.name not in files[table]:
                path.unlink()
    for stage in filter(Path.is_dir, (folder / WORK).iterdir()):
        shutil.rmtree(stage)
