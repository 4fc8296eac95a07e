"""From a syntax tree to the functions, types and constants that it declares."""
