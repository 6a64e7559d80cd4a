"""The one product search, shared by pages, reports and the API."""
