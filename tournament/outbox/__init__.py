"""Mail on its way out. Nothing else talks to the mail server."""
