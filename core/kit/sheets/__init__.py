"""Cards from a spreadsheet: its file, its rows, and their cells as options."""
