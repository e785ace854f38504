"""A tree written out. Each format has its own module; the wording that they share is in `conditions` and `phrases`."""
