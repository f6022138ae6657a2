"""Which certificate authorities are trusted: the system's, where a company installs its own."""

import os
import ssl

import truststore

from wherewasi.model.errors import UnavailableError


def trusted_authorities() -> ssl.SSLContext:
    """Return a new context that trusts the system's authorities, and those that the environment names.

    A context makes one handshake at a time, so two hosts should not share one.
    """
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    file, folder = os.getenv("SSL_CERT_FILE") or None, os.getenv("SSL_CERT_DIR") or None
    try:
        if file or folder:
            context.load_verify_locations(file, folder)
    except OSError:
        raise UnavailableError(
            f"SSL_CERT_FILE names {file}, which is not a readable file of certificates.",
            "Name a file in PEM format, or unset the variable to use the system's certificates.",
        ) from None
    return context
