"""Finding games, and reading the rules and seats that people type."""
