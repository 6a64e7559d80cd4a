"""Crawls and refreshes of shops.

`scheduling` makes visits, `planning` fills the queue, and `batches` runs a visit under a lease.
`steps` takes each page through four stages: choose (`frontier`, `choosing`), fetch (`holding`,
`trouble`), read (`templates`, `identity`) and store (`storing`, `products`, `listings`, `reviews`).
"""
