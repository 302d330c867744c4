"""Truthful selection of forecasters, on NumPy arrays. Nothing here imports Django."""
