"""Hubbub's quality and speed, beside its peers'."""
