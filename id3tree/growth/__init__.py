"""What the builder works with: its `rules`, a node's `rows`, their `partition`, and the `scheduler` of its calls."""
