"""What bots can say of a recorded game: review, what-if and retest."""
