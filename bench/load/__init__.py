"""Load on a real server, over loopback. Everything here stops by itself."""
