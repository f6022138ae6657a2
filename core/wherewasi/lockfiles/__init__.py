"""Reading which versions a project depends on, from the text of its lockfiles."""
