"""Tournaments that follow one another, as the seasons of a series."""
