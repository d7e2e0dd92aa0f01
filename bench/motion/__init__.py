"""Walks and throws as each peer does them. A peer has its own module, so that one may be missing alone."""
