"""The web pages. Views check who asks, call one action, and render."""
