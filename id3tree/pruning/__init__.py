"""The textbooks' ways to cut a grown tree back. Each works on a `Draft`, a copy, so that what was cut can be shown."""
