"""Contests into and out of the site."""
