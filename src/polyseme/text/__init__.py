"""From a string to its parse, its targets and their grammatical relations."""
