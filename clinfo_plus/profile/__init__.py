"""The profile: its fields, its records, and its file."""
