"""Quantities, their units and what they measure."""
