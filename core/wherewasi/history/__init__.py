"""Looking back: the timeline, stand-up notes, and thinning old snapshots."""
