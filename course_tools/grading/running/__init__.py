"""The second stage: run each notebook against the tests, and decide which scores are final."""
