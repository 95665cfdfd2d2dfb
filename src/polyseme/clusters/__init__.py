"""Phrase clusters (Lin and Wu 2009), and the classifier of Ji 2010 that uses them."""
