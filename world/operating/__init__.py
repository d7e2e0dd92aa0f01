"""What an operator can order. Each order runs in a server's turns, or on a world that none is running."""
