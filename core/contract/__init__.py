"""What a game is: its events, prompts, options, panels and hooks, and their defaults."""
