"""Running a game: positions, what comes next, luck, and fast playouts."""
