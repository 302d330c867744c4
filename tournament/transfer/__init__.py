"""Contests into and out of the site, and backups of the whole of it."""
