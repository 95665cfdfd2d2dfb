"""Tell a file's format from its name and its first bytes, also where it is one that we lack."""

import re
from pathlib import PurePath

from polyseme.formats import INPUTS, ngrams
from polyseme.formats.source import Source

_BY_SIGNATURE = {
    "PDF": rb"%PDF-\d",
    "RTF": rb"\{\\rtf\d",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "gzip": rb"\x1f\x8b\x08",
    "xz": rb"\xfd7zXZ\x00",
    "bzip2": rb"BZh\d1AY&SY",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "SQLite": rb"SQLite format 3\x00",
    "an old Office format (doc or xls)": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "SRT": rb"(\xef\xbb\xbf)?\s*\d+\s+\d\d:\d\d:\d\d[,.]\d+ +-->",
    "WebVTT": rb"(\xef\xbb\xbf)?WEBVTT\s",
}
_BY_SUFFIX = {
    **{
        f".{name}": name for name in "doc docx epub odt ods odp pptx xls xlsb pages numbers".split()
    },
    **{".pdf": "PDF", ".rtf": "RTF", ".parquet": "Parquet", ".zst": "Zstandard (zst)"},
    **{".srt": "SRT", ".vtt": "WebVTT", ".tex": "LaTeX", ".ipynb": "a Jupyter notebook"},
    **{".eml": "e-mail (eml)", ".mbox": "e-mail (mbox)", ".mht": "MHTML", ".mhtml": "MHTML"},
    **{".zip": "zip", ".tar": "tar", ".tgz": "tar", ".dtd": "a DTD"},
}
_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")


def format_of(source: Source) -> str | None:
    """Return one of `INPUTS`, or the name of another format, or None if nothing tells."""
    if source.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[source.suffix]
    double = "".join(PurePath(source.plain_name).suffixes[-2:]).lower()
    kinds = _named(double) or _named(source.suffix)
    if kinds and INPUTS[kinds[0]].is_binary:
        return kinds[0]
    head, text = source.head(), source.head_text().lstrip("\xef\xbb\xbf\xff\xfe \t\r\n")
    if foreign := next(
        (name for name, mark in _BY_SIGNATURE.items() if re.match(mark, head)), None
    ):
        return foreign
    if counts := ngrams.kind_of(PurePath(source.plain_name).name, text):
        return counts
    if kinds in ([], ["text"]) and not source.is_pipe and text[:14].lower() == "<!doctype html":
        return "html"
    named_as_xml = source.suffix in INPUTS["unified"].suffixes
    if named_as_xml or (text.startswith("<") and kinds in ([], ["text"]) and not source.is_pipe):
        elements = re.findall(r"<([A-Za-z][\w:.-]*)", _COMMENT.sub("", text))
        opening = "".join(f"{element} " for element in elements).lower()
        for kind, entry in INPUTS.items():
            if entry.opening and re.match(entry.opening, opening):
                return kind
        if named_as_xml or text.startswith(("<?xml", "<TEI")):
            return f"XML with the root <{elements[0]}>" if elements else "XML with no element"
    return next(iter(kinds), None)


def _named(suffix: str) -> list[str]:
    return [kind for kind, entry in INPUTS.items() if suffix in entry.suffixes]
