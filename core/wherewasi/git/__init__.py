"""Reading repositories without writing to them or running anything that their config names."""
