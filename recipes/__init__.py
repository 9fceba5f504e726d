"""Rebuild the shipped models from public data."""
