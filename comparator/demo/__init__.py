"""Three invented shops to try the site on."""
