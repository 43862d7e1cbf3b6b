"""What the user asked for: one schema for TOML, flags and Python."""
