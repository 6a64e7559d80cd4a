"""Offers, shops and products that arrive in feeds and files."""
