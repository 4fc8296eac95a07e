"""From the stored facts of many files to the declaration that a use means."""
