"""An expert's own data, and what others may see of it."""
