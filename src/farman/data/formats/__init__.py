"""One module a format. A reader takes a Source and a Collector; a writer takes a Dataset, a path and Losses."""
