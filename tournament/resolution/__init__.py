"""An event's close, its outcome and its losses."""
