"""From one file's syntax tree to its facts: scopes, imports and uses. No other file is looked at."""
