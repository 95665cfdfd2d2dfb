"""Learning from raw text: shards, parse, count, reduce, neighbours or clusters, model."""
