"""From a file to typed columns: each format gives a sheet of cells as text, and `cells` says what they hold."""
