"""Taking snapshots, and putting notes on them."""
