"""The making of slides: `script` says what each shows, `stage` places the tree, and `captions` sets the words."""
