"""The two tasks' scoring rules."""
