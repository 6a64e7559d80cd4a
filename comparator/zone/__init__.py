"""The recommendation zone: the shopper's pages."""
