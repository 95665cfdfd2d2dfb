"""From a Universal Dependencies tree to the scheme of our parser."""

from collections.abc import Sequence

import numpy as np

from polyseme.parse import LABEL_IDS, TAG_IDS, Parse

FORM, UPOS, XPOS, FEATS, HEAD, DEPREL, MISC = 1, 3, 4, 5, 6, 7, 9
_TAGS = {
    "NOUN": "NN",
    "PROPN": "NNP",
    "VERB": "VB",
    "AUX": "VB",
    "ADJ": "JJ",
    "ADV": "RB",
    "ADP": "IN",
    "DET": "DT",
    "PRON": "PRP",
    "PUNCT": ".",
}
_TAGS_BY_FEATURE = {
    ("NN", "Number=Plur"): "NNS",
    ("VB", "VerbForm=Ger"): "VBG",
    ("VB", "VerbForm=Part"): "VBN",
    ("VB", "Tense=Past"): "VBD",
    ("VB", "Person=3"): "VBZ",
    ("NNP", "Number=Plur"): "NNPS",
    ("JJ", "Degree=Cmp"): "JJR",
    ("JJ", "Degree=Sup"): "JJS",
    ("RB", "Degree=Cmp"): "RBR",
    ("RB", "Degree=Sup"): "RBS",
    ("PRP", "PronType=Rel"): "WDT",
}
_LABELS = {
    "root": "ROOT",
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "aux:pass": "auxpass",
    "compound:prt": "prt",
    "nmod:poss": "poss",
    "acl:relcl": "relcl",
    "flat": "compound",
    "nmod": "npadvmod",
    "obl": "npadvmod",
}


def to_parse(rows: Sequence[Sequence[str]]) -> Parse:
    """Convert one sentence's CoNLL-U rows. spaCy's labels pass through, but for `nmod`."""
    heads = [int(row[HEAD]) - 1 if row[HEAD] != "0" else n for n, row in enumerate(rows)]
    labels = [_label(row[DEPREL]) for row in rows]
    # In UD a preposition hangs from its object, and a copula from its predicate. Turn both round.
    for n, row in enumerate(rows):
        head = heads[n]
        if labels[n] == "case" and labels[head] == "npadvmod" and n < head:
            labels[n] = "agent" if rows[head][DEPREL] == "obl:agent" else "prep"
            heads[n], heads[head], labels[head] = heads[head], n, "pobj"
        elif row[DEPREL] == "cop":
            heads[n], labels[n] = (n if heads[head] == head else heads[head]), labels[head]
            for other in range(len(rows)):
                if heads[other] == head and labels[other] == "nsubj" and other != n:
                    heads[other] = n
            heads[head], labels[head] = n, "acomp" if rows[head][UPOS] == "ADJ" else "attr"
    return Parse(
        words=[row[FORM] for row in rows],
        spaces=np.array(["SpaceAfter=No" not in row[MISC] for row in rows]),
        sentence_starts=np.arange(len(rows)) == 0,
        tags=np.array([TAG_IDS[_tag(row)] for row in rows], np.uint8),
        labels=np.array([LABEL_IDS.get(label, 0) for label in labels], np.uint8),
        heads=np.array(heads),
    )


def _label(relation: str) -> str:
    general = relation.partition(":")[0]
    return _LABELS.get(relation) or _LABELS.get(general, general)


def _tag(row: Sequence[str]) -> str:
    """UPOS decides. XPOS refines it if it is Penn's, and otherwise the features do."""
    tag, finer = _TAGS.get(row[UPOS], "XX"), row[XPOS]
    if finer in TAG_IDS and (row[UPOS] == "_" or _word_class(finer) == _word_class(tag)):
        return finer
    if row[UPOS] == "AUX" and finer == "MD":
        return finer
    if tag == "VB" and {"Tense=Pres", "VerbForm=Part"} <= set(row[FEATS].split("|")):
        return "VBG"
    by_feature = (_TAGS_BY_FEATURE.get((tag, name)) for name in reversed(row[FEATS].split("|")))
    return next(filter(None, by_feature), tag)


def _word_class(tag: str) -> str | None:
    return next((start for start in ("NNP", "NN", "VB", "JJ", "RB") if tag.startswith(start)), None)
