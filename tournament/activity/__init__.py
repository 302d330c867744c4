"""Who did what. The ledger is public, so it names nobody."""
