"""Writes the generated parts of the package from docs/openapi.json."""
