"""View and its blocks, the chart theme, and the chart forms that analyses share."""
