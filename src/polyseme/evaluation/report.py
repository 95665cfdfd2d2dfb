"""An evaluation as text, and as one HTML file with plots."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from polyseme.evaluation import measures
from polyseme.evaluation.evaluate import Report
from polyseme.evaluation.measures import Score
from polyseme.formats import page, table
from polyseme.inventory.base import Inventory

ERRORS_SHOWN = 30
_HEADER = "items", "attempted", "correct", "wrong", "precision", "recall", "F1"
_STYLE = """
table { border-collapse: collapse; margin: 1rem 0; }
td, th { padding: .2rem .6rem; text-align: left; }
tr { border-bottom: 1px solid #8884; } svg { width: min(100%, 24rem); font-size: 11px; }
meter { width: 10rem; } code { overflow-wrap: anywhere; }
"""


def as_text(report: Report) -> str:
    tables = [
        table.columns([title, *_HEADER], ([name, *_cells(score)] for name, score in rows.items()))
        for title, rows in _tables(report)
    ]
    return "\n\n".join([*tables, "\n".join([*_remarks(report), table.printable(report.signature)])])


def as_html(report: Report, inventory: Inventory) -> str:
    parts = [page.opening("Evaluation", _STYLE), f"<p><code>{escape(report.signature)}</code></p>"]
    parts += [f"<p>{escape(remark)}</p>" for remark in _remarks(report)]
    confidence, credit = measures.confidences(report.results)
    if len(credit):
        hits = np.cumsum(credit[np.argsort(-confidence, kind="stable")])
        sizes = np.unique(np.linspace(1, len(hits), 51).astype(int)[1:])
        curve = list(zip(sizes / len(hits), hits[sizes - 1] / sizes, strict=True))
        filled = measures.reliability(confidence, credit)
        bins = [(said, was) for size, said, was in filled if size >= len(credit) / 100]
        parts.append("<h2>Ambiguous words that were answered</h2>")
        parts.append(_plot("coverage, surest first", "precision", curve, diagonal=False))
        parts.append(_plot("confidence", "accuracy", bins, diagonal=True))
    for title, rows in _tables(report):
        cells = [
            [escape(name), *_cells(score), f'<meter value="{score.precision:.3f}"></meter>']
            for name, score in rows.items()
        ]
        parts.append(f"<h2>By {title}</h2>" + page.table([[title, *_HEADER, "precision"], *cells]))
    parts.append("<h2>The surest errors</h2>")
    parts.append(
        page.table([["context", "answer", "right", "confidence"], *_errors(report, inventory)])
    )
    return "\n".join([*parts, "</html>\n"])


def _tables(report: Report) -> Iterator[tuple[str, dict[str, Score]]]:
    for number, (title, rows) in enumerate(report.breakdowns.items()):
        yield title, rows if number else {**rows, "all": report.overall}


def _cells(score: Score) -> list[str]:
    counts = score.items, score.attempted, score.correct, score.wrong
    rates = score.precision, score.recall, score.f1
    return [*(f"{round(count, 1):,}" for count in counts), *(f"{100 * rate:.1f}" for rate in rates)]


def _remarks(report: Report) -> Iterator[str]:
    yield f"By type: {report.type_accuracy:.1%} of {report.types:,} words got their usual sense."
    if words := report.breakdowns.get("word"):
        yield f"Mean F1 over words: {100 * np.mean([score.f1 for score in words.values()]):.1f}."
    if report.calibration_error is not None:
        yield f"Expected calibration error on ambiguous words: {report.calibration_error:.3f}."
    if report.unknown_keys:
        yield f"{report.unknown_keys:,} item(s) have a key that is not listed, and still count."
    if c := report.comparison:
        low, high = (100 * end for end in c.interval)
        wilcoxon = "" if c.wilcoxon_p is None else f", Wilcoxon over folds p = {c.wilcoxon_p:.3g}"
        yield (
            f"Against {c.against}, on the {c.items:,} items that both attempted: "
            f"{100 * c.precision:.1f} to {100 * c.other_precision:.1f}, a difference of "
            f"{100 * c.difference:+.2f} (95% interval {low:+.2f} to {high:+.2f}), "
            f"McNemar p = {c.mcnemar_p:.3g}{wilcoxon}."
        )


def _errors(report: Report, inventory: Inventory) -> Iterator[list[str]]:
    def described(keys: Sequence[str]) -> str:
        senses = ((key, inventory.sense(key)) for key in keys)
        return "<br>".join(escape(f"{k} {s.definition}" if s else k) for k, s in senses)

    wrong = {
        item: answer for item, answer in report.results if answer.senses and not answer.credit(item)
    }
    for item in sorted(wrong, key=lambda item: -(wrong[item].confidence or 0))[:ERRORS_SHOWN]:
        start, end, answer = item.span.start, item.span.end, wrong[item]
        pieces = (
            item.text[max(start - 80, 0) : start],
            item.text[start:end],
            item.text[end : end + 80],
        )
        confidence = "" if answer.confidence is None else f"{answer.confidence:.2f}"
        context = "{}<mark>{}</mark>{}".format(*map(escape, pieces))
        yield [context, described(answer.senses), described(item.span.senses), confidence]


def _plot(x: str, y: str, points: Sequence[tuple[float, float]], *, diagonal: bool) -> str:
    """Draw a line in the unit square, which spans 250 units from (45, 260)."""
    line = " ".join(f"{45 + 250 * a:.1f},{260 - 250 * b:.1f}" for a, b in points)
    grid = "".join(
        f'<path d="M{45 + 50 * n},10v250M45,{260 - 50 * n}h250" stroke="#8884"/>'
        f'<text x="{45 + 50 * n}" y="275" text-anchor="middle">{n / 5:g}</text>'
        f'<text x="40" y="{264 - 50 * n}" text-anchor="end">{n / 5:g}</text>'
        for n in range(6)
    )
    ideal = '<path d="M45,260L295,10" stroke="#888" stroke-dasharray="4"/>' if diagonal else ""
    return (
        f'<svg viewBox="0 0 310 300" role="img" aria-label="{y} against {x}">{grid}{ideal}'
        f'<polyline points="{line}" fill="none" stroke="#3b7dd8" stroke-width="2"/>'
        f'<text x="170" y="293" text-anchor="middle">{x}</text>'
        f'<text transform="translate(12,135) rotate(-90)" text-anchor="middle">{y}</text></svg>'
    )
