"""Sixteen clients against `polyseme serve` on loopback.

python benchmarks/load.py DATA [SECONDS]
"""

import itertools
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil
from common import POLYSEME, first_words, table, tree_megabytes

CLIENTS, SECONDS = 16, int(next(iter(sys.argv[2:]), 600))
articles = first_words(Path(sys.argv[1], "corpus", "general").glob("wikipedia-*"), 20_000)
texts = [paragraph for article in articles for paragraph in article.split("\n\n")][:200]


def ask(client, n):
    started = time.perf_counter()
    response = client.post("/api/tag", json={"text": texts[n]})
    return (response.status_code, response.content), time.perf_counter() - started


def keep_asking(number):
    outcomes = []
    with httpx.Client(base_url=url, timeout=30, trust_env=False) as client:
        for n in itertools.count(number * 13):
            if time.monotonic() > deadline:
                return outcomes
            answer, seconds = ask(client, n % len(texts))
            outcomes.append((seconds, answer[0] != 200, answer != serial[n % len(texts)][0]))


with psutil.Popen([POLYSEME, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        with httpx.Client(base_url=url, timeout=30, trust_env=False) as client:
            serial = [ask(client, n) for n in range(len(texts))]
        deadline, memory = time.monotonic() + SECONDS, []
        with ThreadPoolExecutor(CLIENTS) as pool:
            pending = pool.map(keep_asking, range(CLIENTS))
            for _ in range(4):
                time.sleep(SECONDS / 4)
                memory.append(round(tree_megabytes(server)))
            latencies, errors, changed = np.array([o for outcomes in pending for o in outcomes]).T
    finally:
        server.terminate()

alone = [seconds for _, seconds in serial]
table(
    ["Clients", "Requests", "Errors", "Other answers", "Median (ms)", "99th percentile (ms)"],
    [
        (
            1,
            len(alone),
            sum(answer[0] != 200 for answer, _ in serial),
            "",
            *np.percentile(alone, [50, 99]) * 1000,
        ),
        (
            CLIENTS,
            len(latencies),
            int(errors.sum()),
            int(changed.sum()),
            *np.percentile(latencies, [50, 99]) * 1000,
        ),
    ],
)
print(f"\nMean words a request: {np.mean([len(text.split()) for text in texts]):.0f}")
print(f"Megabytes after each quarter: {memory}")
