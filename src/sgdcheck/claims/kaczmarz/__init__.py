"""The Kaczmarz method."""
