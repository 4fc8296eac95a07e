"""The stream contract: records, summaries, forms, and the input that every command reads."""
