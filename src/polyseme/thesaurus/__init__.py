"""The relation database, Lin's thesaurus, and the ranking of senses that stands on them."""
