"""Koeling et al. 2005's 3 x 3 table: predominant senses from general, finance and sports text.

    python benchmarks/domains.py DATA FOLDER

The models are built in FOLDER from raw text alone. A second run reuses their stages.
"""

import sys
from pathlib import Path

from common import f1, labelled_documents, table

import polyseme

DOMAINS = "finance", "sports"
data, folder = map(Path, sys.argv[1:3])
folder.mkdir(exist_ok=True)


models = {"general": polyseme.load()} | {
    name: polyseme.build(data / "corpus" / name, folder / name, only="thesaurus", progress=True)
    for name in DOMAINS
}
koeling = data / "labelled" / "koeling2005"
tests = [labelled_documents(koeling / f"{name}.data.xml") for name in ("bnc", *DOMAINS)]
runs = [
    ("first-sense", "general"),
    *(("predominant:paper", name) for name in models),
    *(("predominant:keyness=0", name) for name in DOMAINS),
    *(("predominant", name) for name in models),
]
table(
    ["Method", "Model", "BNC", "Finance", "Sports"],
    ((f"`{m}`", name, *(f1(models[name], m, test) for test in tests)) for m, name in runs),
)
