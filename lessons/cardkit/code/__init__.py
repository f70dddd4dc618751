"""Reads Python code and live objects. It knows neither cards nor notebooks."""
