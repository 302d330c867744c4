"""Truthful regression for panels, after Dekel, Fischer and Procaccia."""
