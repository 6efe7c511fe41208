"""The first stage: find the files in a download, and decide who handed in each one."""
