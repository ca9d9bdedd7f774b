"""Captions that name the salient objects of an image, including ones never seen in training."""
