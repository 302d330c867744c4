"""Tournaments and their settings."""
