"""The bot `learned`: how it sees a game, its network, and its file. Playing it needs only NumPy."""
