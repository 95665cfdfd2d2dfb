"""`polyseme serve`: a JSON API, and a page that uses it."""
