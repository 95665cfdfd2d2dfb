"""What the speed benchmarks compare with: `peers.py spacy|nltk|pywsd CORPUS.jsonl`."""

import json
import sys
from pathlib import Path

lines = Path(sys.argv[2]).read_text(encoding="utf-8").splitlines()
paragraphs = [paragraph for line in lines for paragraph in json.loads(line)["text"].split("\n\n")]

if sys.argv[1] == "spacy":
    sys.modules["torch"] = None  # `polyseme tag` does not import it either.
    import spacy

    from polyseme.syntax.parser_model import parser_folder

    print(sum(map(len, spacy.load(parser_folder(), exclude=["ner"]).pipe(paragraphs))))
elif sys.argv[1] == "nltk":
    import nltk
    from nltk.corpus import wordnet
    from nltk.wsd import lesk

    for sentence in (s for paragraph in paragraphs for s in nltk.sent_tokenize(paragraph)):
        words = nltk.word_tokenize(sentence)
        for word, tag in nltk.pos_tag(words):
            if pos := {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}.get(tag[:2]):
                print(lesk(words, word, synsets=wordnet.synsets(word, pos)))
else:
    import nltk
    from pywsd import disambiguate

    for sentence in (s for paragraph in paragraphs for s in nltk.sent_tokenize(paragraph)):
        print(disambiguate(sentence))
