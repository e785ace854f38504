"""What the builder works with: its `settings`, a node's `rows`, and the `scheduler` of its calls."""
