"""The scorers that `neural` and `clusters` are made of."""
