"""Which project, checkout and branch a folder or a name stands for, and which are watched."""
