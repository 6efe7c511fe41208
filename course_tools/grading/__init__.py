"""From a download of submissions to grades and feedback."""
