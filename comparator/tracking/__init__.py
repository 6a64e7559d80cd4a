"""Looking for products through shops' search forms, and for shops in directories."""
