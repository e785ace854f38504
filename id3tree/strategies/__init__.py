"""Ways to grow the top of a tree other than by the best split. Below that, each calls the builder as it is."""
