"""Rank objects on several criteria with many methods side by side."""
