"""The sense inventory: WordNet 3.0, its morphology and its similarity measures."""
