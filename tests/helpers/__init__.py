"""What the tests share: oracles, tables, and the means to run exports and browsers."""
