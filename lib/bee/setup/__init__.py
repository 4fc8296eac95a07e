"""bee-setup: what each client needs, put into its settings, and a trial of the result."""
