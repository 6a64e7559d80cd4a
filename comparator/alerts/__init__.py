"""Shoppers' accounts, watch lists and alerts."""
