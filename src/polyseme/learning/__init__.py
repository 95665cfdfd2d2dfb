"""The code that writes what `parts` reads."""
