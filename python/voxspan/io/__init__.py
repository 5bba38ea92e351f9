"""Audio in and out, pipes, finding and replacing files, and tables."""
