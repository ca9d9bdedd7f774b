"""From templates to finished text."""
