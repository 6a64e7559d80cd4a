"""A retailer's view: where its offers stand, what to charge, and what rivals did."""
