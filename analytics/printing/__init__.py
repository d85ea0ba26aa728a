"""A game on paper, as images, and for Tabletop Simulator."""
