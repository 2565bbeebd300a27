"""Stored runs in, tables and figures out."""
