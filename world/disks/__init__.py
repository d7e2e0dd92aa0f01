"""Datadisks: what one holds, how it is read and checked, and the scenery and sky that it asks for."""
