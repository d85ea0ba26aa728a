"""Dialogs that open from the table."""
