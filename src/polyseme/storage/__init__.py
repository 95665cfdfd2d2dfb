"""What lies on disk: arrays, atomic writes, a model's manifest and the user's cache."""
