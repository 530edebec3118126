"""One book for each album of a folder, in this process or on a Ray cluster."""
