"""Bots that can play any game, and the names by which bots are asked for."""
