"""Web search: what a query may hold, and the services that answer it."""
