"""The versions of a designer's game: keeping each, telling them apart, and loading one again."""
