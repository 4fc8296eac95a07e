"""Tool calls of a model: the manager that runs them, and commands as tools."""
