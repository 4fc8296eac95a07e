"""Finding files, and reading the large ones in little memory."""
