"""Values and rules that touch no disk, process or clock."""
