"""The built site, printed as one PDF."""
