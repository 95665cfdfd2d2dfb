"""Find the words that get a sense: as given, from the parse, or with the encoder."""
