"""Crawls and refreshes of shops."""
