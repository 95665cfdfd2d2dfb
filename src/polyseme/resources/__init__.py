"""What the first use fetches into the user's cache: the parser model and WordNet."""
