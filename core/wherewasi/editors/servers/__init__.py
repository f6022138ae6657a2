"""Speaking to the editors that listen on a socket of their own."""
