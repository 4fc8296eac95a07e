"""Source files before they are parsed: which there are, their languages, and their lines."""
