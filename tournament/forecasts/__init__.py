"""Forecasts, sealed until the close."""
