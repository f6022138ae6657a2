"""What the API's server and the hub's share: the port, TLS, request bodies and error replies."""
