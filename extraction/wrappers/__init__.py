"""Wrappers: templates learned from a shop's own pages. See docs/reading.md."""
