"""A panel of raters: their agreement, leniency, disputes and sway."""
