"""spaCy's parse, and the words and relations that are read from it."""
