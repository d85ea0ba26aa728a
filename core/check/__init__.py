"""`takeback check`: the suite that every game must pass."""
