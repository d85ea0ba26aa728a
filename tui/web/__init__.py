"""Each player on their own device: the host's server, its page, and the terminal that joins it."""
