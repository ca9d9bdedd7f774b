"""Language and domain lexicons."""
