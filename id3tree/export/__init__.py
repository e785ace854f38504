"""A tree written out. Each format has one module, which owns its escaping; `phrases` is what they say alike."""
