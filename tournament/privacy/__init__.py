"""An expert's own data."""
