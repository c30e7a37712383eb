"""Strict servers on loopback that stand in for the clouds."""
