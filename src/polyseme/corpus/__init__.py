"""A corpus of any size: its shards, and the workers that go through them."""
