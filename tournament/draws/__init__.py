"""Selections, prizes and standings."""
