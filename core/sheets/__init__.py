"""Cards from a spreadsheet: from its file to a grid, a tab of rows, and cards whose cells are options."""
