"""Put a classifier to work on users' own posts. Nothing here sends a post anywhere."""
