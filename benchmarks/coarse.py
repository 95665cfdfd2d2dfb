"""The coarse senses of CoarseWSD and TWA: WordNet's senses in each, and a definition of our own."""

import json
from pathlib import Path

from common import WORDNET, labelled_documents

import polyseme
from polyseme.formats.jsonl import from_record
from polyseme.inventory.princeton import Princeton
from polyseme.parts.contents import Contents

# A word's keys are given without their lemma. Those of a sense that WordNet lacks are empty.
_TABLE = """
arm_arm | 08:00 | the upper limb of the body, from the shoulder to the hand
arm_arm_architecture | | a family of low-power processor designs, used in phones and other computers
bass_bass_guitar | 06:02 | a four-stringed electric guitar that plays the low notes in a band
bass_bass_(voice_type) | 18:00 10:00 | the deepest male voice in opera, or a singer who has it
chair_chair | 06:00 06:01 | a piece of furniture that one person sits on
chair_chairman | 18:00 04:00 | the person who leads a committee, board or department
crane_crane_(bird) | 05:00 | a tall bird with long legs that lives in wetlands
crane_crane_(machine) | 06:00 | a machine with a long arm that hoists heavy loads
digit_digit_(anatomy) | 08:00 23:01 | a finger, thumb or toe of a person or an animal
digit_numerical_digit | 23:00 | a single symbol, such as 0 to 9, used to write numbers
java_java | 15:00 | the most populous island of Indonesia
java_java_(programming_language) | 10:00 | a programming language that runs on a virtual machine
pitcher_pitcher | 18:00 04:00 | the baseball player who throws the ball to the batter
pitcher_pitcher_(container) | 06:00 23:00 | a jug for serving water or other drinks
seal_pinniped | 05:00 27:00 | a sea mammal with flippers that eats fish
seal_seal_(emblem) | 06:00 06:01 10:00 10:01 | an official emblem that is stamped on documents
seal_seal_(mechanical) | 06:02 06:03 | a gasket or other part that stops a joint from leaking
seal_seal_(musician) | | a British soul and pop singer
square_square | 25:00 25:01 06:01 | a shape with four sides of one length and four right angles
square_square_(company) | | a Japanese company that made role-playing video games
square_town_square | 15:00 | an open public space in a town, with buildings around it
square_square_number | 23:00 | the result of multiplying a number by itself
yard_yard | 23:00 23:01 | a measure of length, a little under a metre
yard_yard_(sailing) | 06:01 | a pole across a ship's mast, from which a sail hangs
bass%fish | 05:00 13:01 13:02 | a fish of lakes and seas that anglers catch
bass%music | 07:01 10:00 10:01 18:00 06:02 | the low notes in music, or what plays or sings them
crane%bird | 05:00 | a tall bird with long legs that lives in wetlands
crane%machine | 06:00 | a machine with a long arm that hoists heavy loads
motion%legal | 10:01 | a proposal that is put to a vote in a meeting, or a request to a court
motion%physical | 10:00 11:00 04:00 04:01 26:00 19:00 | the movement of a body or an object
palm%hand | 08:00 23:00 | the inside of the hand
palm%tree | 20:00 | a tropical tree with a crown of large leaves
plant%factory | 06:01 | a factory or power station
plant%living | 03:00 | a living thing that grows in soil and has leaves and roots
tank%container | 06:00 23:00 06:02 | a large container for water, fuel or gas
tank%vehicle | 06:01 | an armoured fighting vehicle on tracks, with a big gun
"""
_ROWS = [[cell.strip() for cell in line.split("|")] for line in _TABLE.strip().splitlines()]
DEFINITIONS = {label: definition for label, _, definition in _ROWS}


def word_of(label):
    return label.replace("%", "_").partition("_")[0]


KEYS = {label: {f"{word_of(label)}%1:{key}::" for key in keys.split()} for label, keys, _ in _ROWS}


class _Hiding(Princeton):
    hidden: set[str]

    def senses(self, lemma, pos):
        return tuple(sense for sense in WORDNET.senses(lemma, pos) if sense.key not in self.hidden)


def without(model, keys):
    """Return the model with some of WordNet's senses hidden."""
    inventory = _Hiding(WORDNET.name, Path("wordnet.npz"))
    vars(inventory).update(vars(WORDNET), hidden=keys)
    contents: Contents = model.contents.on(model.contents.shelf, inventory)
    contents.sense_vectors._places[[WORDNET.sense(key).row for key in keys]] = 0  # No vector.
    return polyseme.Model(contents)


def coarsewsd(data, part):
    """Two of its training rows point at another word, and would be refused."""
    files = sorted(data.glob(f"labelled/coarsewsd/*.{part}.jsonl"))
    rows = (json.loads(line) for file in files for line in file.read_bytes().splitlines())
    return [
        from_record(row, row["id"], WORDNET)
        for row in rows
        if all(row["text"][w["start"] : w["end"]].lower() == w["lemma"] for w in row["words"])
    ]


def twa(data):
    return labelled_documents(data / "labelled" / "twa", **{"ank%container": "tank%container"})


def by_label(documents):
    groups = {}
    for document in documents:
        groups.setdefault(document.spans[0].senses[0], []).append(document)
    return groups
