"""Offers, products, prices, and the rule for what is cheapest."""
