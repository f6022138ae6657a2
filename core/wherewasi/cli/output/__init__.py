"""Drawing results in a terminal."""
