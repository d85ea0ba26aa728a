"""A live game without a screen: it takes commands, and gives each viewer a seat view."""
