"""Tools for building a corpus."""
