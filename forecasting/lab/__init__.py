"""What a rule will do, seen before a prize is promised."""
