"""What several settings have in common."""
