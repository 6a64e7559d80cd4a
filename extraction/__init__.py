"""HTML and feeds in, values out. No Django, network or clock."""
