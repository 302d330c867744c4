"""What keeps a running site sound: arrival times, limits on rate, the clock and its own health."""
