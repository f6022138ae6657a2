"""Adding the MCP server to coding agents' own settings, and taking it out again."""
