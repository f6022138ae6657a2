"""One module a format version. A released one is never edited."""
