"""Runs anybody's Lua within fixed limits (`lua.sandbox`)."""
