"""Panels and documents, turned into styled text."""
