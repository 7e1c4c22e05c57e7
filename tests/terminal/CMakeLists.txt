# These join the end-to-end tests, whose fixtures they share.
