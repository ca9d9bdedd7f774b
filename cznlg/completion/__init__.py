"""Required and forbidden words for any language model of transformers."""
