"""Fixtures that drive real JupyterLab in Chromium."""
