"""Model files: versioned JSON with one node on each line, described in docs/model-file.md."""
