"""`polyseme build`: a thesaurus, phrase clusters and a domain's senses, from raw text."""
