"""What an index costs beside plain tagging, and how soon the commands answer from a large one.

    python benchmarks/indexing.py DATA FOLDER

All 8M words of the sports corpus are indexed into FOLDER, with the method `fast`.
"""

import sys
import tempfile
from pathlib import Path

from common import POLYSEME, first_words, measure, table, write_corpus

data, folder = map(Path, sys.argv[1:3])
sports, fast = data / "corpus" / "sports", ("--method", "fast")


def row(name, *arguments):
    seconds, peak = measure(POLYSEME, *arguments)
    return name, f"{seconds:.2f}", round(peak)


with tempfile.TemporaryDirectory() as scratch:
    tenth = write_corpus(Path(scratch, "tenth.jsonl"), first_words(sports.iterdir(), 800_000, 10))
    runs = [
        ("`tag`, 800,000 words", "tag", tenth, *fast, "--format", "jsonl"),
        ("`index`, the same", "index", tenth, *fast, "--out", Path(scratch, "index")),
        ("`index`, 8M words", "index", sports, *fast, "--out", folder),
        ("`index`, again", "index", sports, *fast, "--out", folder),
        ("`search goal`", "search", folder, "goal"),
        ("`search bird --hyponyms`", "search", folder, "bird", "--hyponyms"),
        ("`discover try`", "discover", folder, "try"),
        ("`discover`", "discover", folder),
    ]
    table(["", "Seconds", "Peak (MB)"], (row(*run) for run in runs))
