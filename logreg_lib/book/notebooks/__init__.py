"""Read the notebooks and run them. Nothing here needs Sphinx."""
