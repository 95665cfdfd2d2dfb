"""Build a model's thesaurus part from parses."""

import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array, hstack

from polyseme.corpus.shards import CorpusTooSmall
from polyseme.corpus.workers import Workers, grouped
from polyseme.inventory.base import Inventory
from polyseme.inventory.sense import PARTS_OF_SPEECH
from polyseme.learning.from_text.counting import count_relations, merge_relation, merge_vocabulary
from polyseme.learning.from_text.lin import nearest_neighbours
from polyseme.learning.from_text.settings import BuildSettings
from polyseme.parts.thesaurus.database import thesaurus_arrays
from polyseme.parts.thesaurus.information import Pairs
from polyseme.storage import arrays
from polyseme.storage.part import Part
from polyseme.syntax import parser_model
from polyseme.syntax.relations import GRAMMATICAL, slots_of

WORDS_PER_TASK = 4000


def build_thesaurus(
    workers: Workers, inventory: Inventory, parses: Sequence[Path], settings: BuildSettings
) -> Part:
    thesauri, k, min_triples = settings.thesauri, settings.neighbours, settings.min_triples
    proximity = any("proximity" in name for name in thesauri)
    relations = ["near", *GRAMMATICAL] if proximity else list(GRAMMATICAL)
    jobs = [(inventory, group, proximity) for group in grouped(parses)]
    groups = workers.run("Counting relations", count_relations, jobs)
    (vocabulary,) = workers.run("Merging words", merge_vocabulary, [(inventory, groups)])
    merged = workers.run(
        "Weighing relations", merge_relation, [(groups, vocabulary, r) for r in relations]
    )
    pairs = dict(zip(relations, merged, strict=True))

    blocks = {}
    for name in thesauri:
        needed = {slot.relation: pairs[slot.relation] for slot in slots_of(name)}
        matrices = workers.run(
            None, word_matrix, [(vocabulary, needed, name, p, min_triples) for p in PARTS_OF_SPEECH]
        )
        blocks[name] = workers.run(
            f"Finding neighbours ({name})",
            find_neighbours,
            [
                (matrix, start, tasks, k)
                for matrix in matrices
                for tasks in [-(-len(arrays.load(matrix, "words")["words"]) // WORDS_PER_TASK)]
                for start in range(tasks)
            ],
        )
        if not any(arrays.load(block)["similarities"].any() for block in blocks[name]):
            raise CorpusTooSmall(f"no two words occur {min_triples} times in like relations")

    files = {
        "relations.npz": workers.run("Storing relations", store_relations, [(merged,)])[0],
        "vocabulary.npz": workers.run(None, store_vocabulary, [(vocabulary,)])[0],
    }
    stored = workers.run("Storing neighbours", store_thesaurus, [(b,) for b in blocks.values()])
    files |= {f"thesaurus-{name}.npz": path for name, path in zip(blocks, stored, strict=True)}
    facts = {
        "parser": parser_model.NAME,
        "relations": relations,
        "thesauri": list(thesauri),
        "neighbours": k,
        "min_triples": min_triples,
    }
    return Part(files, facts)


def word_matrix(
    vocabulary: Path, pairs: Mapping[str, Path], groups: str, pos: str, min_triples: int, out: Path
) -> None:
    """Write the matrix M of one part of speech: a row a word, and a column for each <r, x>."""
    entries = arrays.load_strings(vocabulary, "entries")
    triples = np.zeros(len(entries), np.int64)
    wanted = np.array([entry.endswith(f" {pos}") for entry in entries], bool)
    columns = []
    for slot in slots_of(groups):
        relation = Pairs.load(pairs[slot.relation], slot.relation)
        triples += relation.totals[slot.side]
        sides = relation.words()
        places = np.flatnonzero(wanted[sides[slot.side]])
        others, features = np.unique(sides[1 - slot.side][places], return_inverse=True)
        information = relation.information(places).astype(np.float32)
        cells = sides[slot.side][places].astype(np.int32), features.astype(np.int32)
        columns.append(coo_array((information, cells), (len(entries), len(others))))
    matrix = hstack(columns, format="csr")
    words = np.flatnonzero(wanted & (triples >= min_triples) & (np.diff(matrix.indptr) > 0))
    arrays.save(out, {"words": words, **arrays.put_sparse("information", matrix[words])})


def find_neighbours(matrix: Path, start: int, step: int, k: int, out: Path) -> None:
    """Take every `step`th word, so that each task has its share of the frequent, costly ones."""
    words = arrays.load(matrix, "words")["words"]
    rows = np.arange(start, len(words), step)
    neighbours, similarities = nearest_neighbours(arrays.get_sparse(matrix, "information"), rows, k)
    padding = (0, 0), (0, k - neighbours.shape[1])
    result = {
        "words": words[rows],
        "neighbours": np.pad(np.where(similarities > 0, words[neighbours], 0), padding),
        "similarities": np.pad(similarities, padding),
    }
    arrays.save(out, result)


def store_thesaurus(blocks: Sequence[Path], out: Path) -> None:
    parts = [arrays.load(block) for block in blocks]
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    arrays.save(out, thesaurus_arrays(**columns), zipfile.ZIP_LZMA)


def store_relations(relations: Sequence[Path], out: Path) -> None:
    columns = {name: array for path in relations for name, array in arrays.load(path).items()}
    arrays.save(out, columns, zipfile.ZIP_LZMA)


def store_vocabulary(vocabulary: Path, out: Path) -> None:
    columns = arrays.load(vocabulary, "entries", "frequencies", "names")
    columns["frequencies"] = arrays.squeeze(columns["frequencies"])
    arrays.save(out, columns, zipfile.ZIP_LZMA)
