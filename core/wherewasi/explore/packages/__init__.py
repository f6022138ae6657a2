"""What is known of a dependency's versions: release notes and advisories."""
