"""The encoder that puts a word in its context and the senses of WordNet in one vector space."""
