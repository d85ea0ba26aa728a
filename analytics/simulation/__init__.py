"""Playing many games with bots, on any number of workers."""
