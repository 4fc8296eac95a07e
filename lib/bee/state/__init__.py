"""What Bee keeps between runs: its folders, its configuration, databases and saved cuts."""
