"""bee-edit and bee-write, and the finding of old text that patches share with them."""
