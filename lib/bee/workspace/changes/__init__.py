"""How every tool changes files: plan in memory, write a journal, then put all of it in place or none."""
