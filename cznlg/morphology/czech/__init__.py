"""Czech inflection."""
