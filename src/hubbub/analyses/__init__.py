"""Analyses take labelled posts and return tables; they read no file and print nothing."""
