"""Training a bot by self-play."""
