"""The JSON APIs, over the same actions and visibility rule as the pages."""
