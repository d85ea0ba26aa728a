"""Full screens that open from the table."""
