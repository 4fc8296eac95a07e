"""One reader in each file. `registry` finds them here."""
