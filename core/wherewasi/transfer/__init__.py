"""Moving the journal in and out: exports, imports and Markdown."""
