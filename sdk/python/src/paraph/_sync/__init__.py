# Generated from _async/__init__.py by `make openapi`. Do not edit.
"""The client's input and output. The asynchronous package is the source of the synchronous one."""
