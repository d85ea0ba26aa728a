"""`takeback balance`: what is wrong with a game, found by bots."""
