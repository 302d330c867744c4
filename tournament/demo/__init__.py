"""A simulated site. It is filled through the same actions as a real one."""
