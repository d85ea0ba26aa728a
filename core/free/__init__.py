"""The free table: a sheet of cards as a game whose moves are what hands do. The players keep the rules."""
