"""Tournaments, entries, events, forecasts, resolution and the ledger."""
