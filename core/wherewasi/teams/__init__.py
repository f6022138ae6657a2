"""A member's end of a team: checkpoints, members and the folder that belongs to it."""
