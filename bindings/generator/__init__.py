"""Writes the Python and Go bindings from the public headers and their doc comments."""
