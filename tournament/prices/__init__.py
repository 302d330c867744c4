"""What the crowd thinks of each event."""
