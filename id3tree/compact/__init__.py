"""What the compact trees add to the textbooks' methods: how they prune, and what their leaves predict."""
