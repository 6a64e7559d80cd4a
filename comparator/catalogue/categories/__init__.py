"""The site's one category tree, grown from the shops' own."""
