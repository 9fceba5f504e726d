"""From rules to findings, from findings to incidents, and one message for each of those."""
