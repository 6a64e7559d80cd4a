"""Links that earn, and counts of clicks and searches. The ranking never reads any of it."""
