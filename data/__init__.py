"""The sample corpora."""
