"""Search, and the product, price, category, review and basket analyses."""
