"""The admin's pages for shops, visits and templates."""
