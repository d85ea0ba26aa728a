"""A recorded game: its history, a cursor in it, its journal and its log in words."""
