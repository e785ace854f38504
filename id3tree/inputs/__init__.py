"""The door: every kind of input becomes typed, coded columns here, once."""
