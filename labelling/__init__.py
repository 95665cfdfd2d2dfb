"""Tools that make the model-labelled data under `data/`. See README.md beside this file."""
