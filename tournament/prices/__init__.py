"""The market: each expert's bankroll, and each event's price."""
