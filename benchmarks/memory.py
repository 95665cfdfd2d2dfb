"""Peak memory for a text of 10 MB with no line break.

python benchmarks/memory.py DATA
"""

import sys
import tempfile
from pathlib import Path

from common import POLYSEME, first_words, measure

files = Path(sys.argv[1], "corpus", "general").glob("wikipedia-*")
line = " ".join(" ".join(first_words(files, 2_000_000)).split())[:10_000_000]
with tempfile.TemporaryDirectory() as scratch:
    Path(scratch, "line.txt").write_text(line, encoding="utf-8")
    _, peak = measure(POLYSEME, "tag", "--format", "jsonl", Path(scratch, "line.txt"))
print(f"{len(line.split()):,} words peak at {peak:.0f} MB.")
