"""Receipts and ledgers that anyone can check. docs/receipts.md specifies both."""
