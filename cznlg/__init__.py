"""Constrained data-to-text generation."""
