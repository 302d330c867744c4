"""Reasons and discussion."""
