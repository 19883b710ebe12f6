"""Numbers, quantities and points, read from a slot's words."""
