"""The shopping pages, one module for each subject."""
