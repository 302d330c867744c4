"""Leaderboards, regret and what is owed."""
