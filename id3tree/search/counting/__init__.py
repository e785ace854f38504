"""Make count tables quickly. Nothing here changes a tree, so you can skip it."""
