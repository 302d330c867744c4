"""The lab's simulations for pages. Tasks run them, and requests only read the results."""
