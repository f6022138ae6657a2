"""HTTP clients and servers, with their limits."""
