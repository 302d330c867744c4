"""Who takes part in a tournament."""
