"""Time and peak memory of a build's stages, beside spaCy's own parse.

    python benchmarks/build.py DATA [FOLDER [BUILD OPTIONS]]

Without FOLDER it builds from 100,000 and 1,000,000 words of Wikipedia. With FOLDER it builds the
default model's parts there from the whole general corpus. Stages that FOLDER.work holds are reused.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil
from common import POLYSEME, first_words, measure, table, tree_megabytes, write_corpus

# The first progress line of each stage.
STAGES = {
    "Reading": "Read",
    "Parsing": "Parse",
    "Counting relations": "Thesaurus",
    "Tagging a sample": "Domain",
    "Counting words": "Clusters",
    "Clustering": "Clusters",
}
COLUMNS = list(dict.fromkeys(STAGES.values()))
data = Path(sys.argv[1])


def timed_build(name, corpus, out, *options):
    seconds, stage, peak = Counter(), "Read", 0.0
    with tempfile.NamedTemporaryFile("r") as log, Path(log.name).open("w") as sink:
        command = [POLYSEME, "build", str(corpus), "--out", str(out), *options]
        with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=sink) as process:
            last = time.perf_counter()
            while process.poll() is None:
                time.sleep(0.1)
                peak = max(peak, tree_megabytes(process))
                seconds[stage] -= last - (last := time.perf_counter())
                for line in log.readlines():
                    stage = next(
                        (s for start, s in STAGES.items() if line.startswith(start)), stage
                    )
    if process.returncode:
        raise SystemExit(f"failed: {command}")
    return name, *(float(seconds[s]) for s in COLUMNS), seconds.total(), round(peak)


header = ["Words", *COLUMNS, "Total (s)", "Peak (MB)"]
if sys.argv[2:]:
    parts = "--only", "thesaurus", "--only", "clusters"
    table(header, [timed_build("all", data / "corpus" / "general", *sys.argv[2:], *parts)])
    sys.exit()

with tempfile.TemporaryDirectory() as scratch:
    files = list((data / "corpus" / "general").glob("wikipedia-*"))
    corpora = {
        n: write_corpus(Path(scratch, f"{n}.jsonl"), first_words(files, n)) for n in (10**5, 10**6)
    }
    table(
        header, (timed_build(f"{n:,}", path, path.with_suffix("")) for n, path in corpora.items())
    )
    peer, _ = measure(sys.executable, Path(__file__).with_name("peers.py"), "spacy", corpora[10**5])
    print(f"\nspaCy parses the 100,000 words in {peer:.1f} s, in one process.")
