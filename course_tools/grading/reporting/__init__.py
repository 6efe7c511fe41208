"""The last stage: write the sheets, the uploads and the feedback pages from the gradebook."""
