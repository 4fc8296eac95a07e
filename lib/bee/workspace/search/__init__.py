"""Looking through a tree: bee-ls, bee-find and bee-grep."""
