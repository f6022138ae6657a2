"""The SQLite file that every process shares. Nothing here runs git or touches the network."""
