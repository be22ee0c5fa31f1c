"""The profile in other forms."""
