"""The home, which is the directory that holds all of plainly's state, and the files in it."""
