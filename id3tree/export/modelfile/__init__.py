"""Model files: versioned JSON, described in docs/model-file.md."""

VERSION = 2
SCALARS = (str, int, float, bool)
