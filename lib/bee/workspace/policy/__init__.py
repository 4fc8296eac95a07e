"""Which commands and paths bee.toml allows."""
