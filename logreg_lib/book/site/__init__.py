"""The static site: its pages, scripts and styles."""
