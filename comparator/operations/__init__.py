"""Starting, watching and backing up the site."""
