// The API's terms in plain words.

export const UNSURE_BELOW = 0.6;
const SURE_FROM = 0.85;

const PARTS_OF_SPEECH = { NOUN: "noun", VERB: "verb", ADJ: "adjective", ADV: "adverb", PROPN: "name" };

// The keys of these two are the strings of `Reason` in document.py.
const NEEDS_NO_SENSE = ["it is a function word here", "it is not a word"];
const REASONS = {
  "WordNet lacks the meaning that it has here": "The dictionary has this word, but not in this sense.",
  "it is a name that WordNet does not list": "It seems to be a name that the dictionary does not list.",
  "WordNet does not list this word": "The dictionary does not list this word.",
};

const RELATIONS = {
  "has subject X": "Who or what does it",
  "subject of X": "What it does",
  "has object X": "What it is done to",
  "object of X": "What is done to it",
  "has adjective X": "Described as",
  "adjective of X": "Describes",
  "has noun modifier X": "Nouns before it",
  "noun modifier of X": "Nouns after it",
  "has adverb X": "How it is done",
  "adverb of X": "With the verbs",
  "has degree X": "To what degree",
  "degree of X": "Comes before",
  "is X": "Said to be",
  "said of X": "Said of",
  "belongs to X": "Belongs to",
  "possesses X": "Has",
  "and/or X": "Paired with",
  "in apposition to X": "Also called",
};

export const spelled = (lemma) => lemma.replaceAll("_", " ");
export const partOfSpeech = (pos) => PARTS_OF_SPEECH[pos] ?? "";
export const needsSense = ({ reason }) => !NEEDS_NO_SENSE.includes(reason);
export const whyNoSense = ({ reason }) => REASONS[reason] ?? `The reason: ${reason}.`;
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

// A user's own sense may have only its label.
export const meaning = ({ definition, sense }) => definition || `“${sense}”`;

// The relations that the table lacks are prepositions, as in "~ of X".
export const relation = (name, lemma) =>
  RELATIONS[name] ?? name.replace("X", "…").replace("~", () => spelled(lemma));

export function sureness(confidence) {
  if (confidence < UNSURE_BELOW) return "Unsure";
  return confidence < SURE_FROM ? "Fairly sure" : "Sure";
}

export function inventoryName(name) {
  if (name === "modern") return "Modern: adds today’s senses";
  return name === "3.0" ? "Standard: WordNet 3.0" : name;
}
