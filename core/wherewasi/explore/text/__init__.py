"""From a page or a document to plain prose, its best passage, and what changed in it."""
