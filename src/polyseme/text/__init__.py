"""Raw text without a parser: passages, capitals and plain tokens."""
