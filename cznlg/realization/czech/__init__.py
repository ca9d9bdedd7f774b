"""Czech sentence grammar."""
