"""Model folders, devices, back ends, tokens and windows."""
