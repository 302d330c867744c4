"""Mail to experts."""
