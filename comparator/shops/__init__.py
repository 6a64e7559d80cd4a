"""Shops and how they are registered."""
