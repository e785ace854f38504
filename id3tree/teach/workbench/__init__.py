"""A static site that runs this package in the browser. `build` makes it, and `engine` answers its page inside it."""
