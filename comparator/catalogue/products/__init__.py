"""Putting offers into products, and describing those products."""
