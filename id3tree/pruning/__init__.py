"""Cutting a grown tree back. Each method works on a `Draft`, a copy, so that what was cut can still be shown."""
