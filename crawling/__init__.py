"""Addresses in, pages out. No Django."""
