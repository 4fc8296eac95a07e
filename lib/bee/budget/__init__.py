"""Choosing what to print when not everything fits."""
