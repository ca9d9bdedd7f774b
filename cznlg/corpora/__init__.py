"""Reading corpus files, and the named corpora."""
