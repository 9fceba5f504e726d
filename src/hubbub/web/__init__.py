"""Pages: the report, and the charts and parts that other pages share with it."""
