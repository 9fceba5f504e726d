"""Follow feeds into a store, query it while it grows, and send alerts."""
