"""Senses, and the inventories that list them."""
