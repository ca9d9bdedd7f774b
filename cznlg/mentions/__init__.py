"""Lexicons, detectors, the matcher and flags."""
