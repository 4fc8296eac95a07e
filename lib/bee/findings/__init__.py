"""From failures to records."""
