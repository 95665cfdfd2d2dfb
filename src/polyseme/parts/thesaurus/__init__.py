"""The relation counts and neighbours of a corpus, and the votes that follow from them."""
