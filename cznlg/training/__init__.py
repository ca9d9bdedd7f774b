"""The training loop, the model folder and experiment grids."""
