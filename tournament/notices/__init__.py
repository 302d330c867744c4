"""Telling people what has happened: by mail, in a calendar, in a chat or by webhook."""
