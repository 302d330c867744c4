"""Events, from a draft until they open."""
