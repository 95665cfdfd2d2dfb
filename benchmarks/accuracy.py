"""The default tagger on the unified test sets, beside the published systems' answers.

python benchmarks/accuracy.py DATA
"""

import sys
from pathlib import Path

from common import WORDNET, labelled_documents, table

import polyseme
from polyseme.evaluation.measures import Score
from polyseme.inventory.sense import PARTS_OF_SPEECH

SETS = "senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015"
labelled = Path(sys.argv[1]) / "labelled"
test = labelled / "raganato" / "ALL.data.xml"
semcor = labelled_documents(labelled / "semcor3.0.tar.xz")
seen = {key for document in semcor for span in document.spans for key in span.senses}

subsets = {
    "ALL": lambda item: True,
    **{name: lambda item, name=name: item.span.id.startswith(name) for name in SETS},
    **{pos: lambda item, pos=pos: item.pos == pos for pos in PARTS_OF_SPEECH},
    "Not first": lambda item: WORDNET.senses(item.lemma, item.pos)[0].key not in item.span.senses,
    "Not in SemCor": lambda item: seen.isdisjoint(item.span.senses),
}
reports = {
    "Polyseme": polyseme.evaluate(test),
    "Polyseme, raw text": polyseme.evaluate(test, raw=True),
    "`fast`": polyseme.evaluate(test, method="fast"),
    "`fast`, raw text": polyseme.evaluate(test, method="fast", raw=True),
    **{
        path.name.partition(".")[0]: polyseme.evaluate(test, predictions=path)
        for path in sorted((labelled / "system-outputs").glob("*.key.txt"))
    },
}
scores = {
    name: [
        Score.of([pair for pair in report.results if keep(pair[0])]) for keep in subsets.values()
    ]
    for name, report in reports.items()
}
rows = [[name, *(100 * score.f1 for score in row)] for name, row in scores.items()]
table(["", *subsets], [["Items", *(score.items for score in scores["Polyseme"])], *rows])
table(
    ["", "Expected calibration error"],
    ([name, f"{reports[name].calibration_error:.3f}"] for name in ("Polyseme", "`fast`")),
)
