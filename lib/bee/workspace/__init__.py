"""The tools that an agent works with: reading, searching and changing files, and running commands."""
