"""Learning from a user's labelled examples or glossary."""
