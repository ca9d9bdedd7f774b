"""The slot check, overlap metrics and significance."""
