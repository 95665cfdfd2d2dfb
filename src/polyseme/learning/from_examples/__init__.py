"""`polyseme train`: a user's labelled examples or glossary."""
