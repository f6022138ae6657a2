"""The windows. They draw the values they are given and report clicks and keys, and do nothing else."""
