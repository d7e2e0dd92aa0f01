"""Reads Dream text, and says the same in the friendly vocabulary."""
