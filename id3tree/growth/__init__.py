"""What the builder works with: its `settings`, a node's `rows`, their `partition`, and the `scheduler` of its calls."""
