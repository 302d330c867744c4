"""Panels: experts label items, and one function is fitted for all."""
