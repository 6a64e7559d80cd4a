"""Telling search forms from others, and filling them in."""
