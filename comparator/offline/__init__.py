"""Commands that work on saved files and need no database."""
