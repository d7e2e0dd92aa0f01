"""Looking at a design without building it: its review, its pictures and its export."""
