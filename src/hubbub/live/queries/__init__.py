"""Questions that a store answers quickly, however many posts it holds."""
