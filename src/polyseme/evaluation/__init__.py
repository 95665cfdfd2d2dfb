"""Scoring a method against labelled data."""
