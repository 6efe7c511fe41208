"""Grading, from a download of submissions to the course site's gradebook. No student's bundle contains it.

A submission passes through four stages, and `commands.py` calls them in this order:

    collecting   finds the files in a download, and decides who handed in each one
    running      runs each notebook against the tests, in a sandbox
    marking      shows a person the written answers, and the code that the tests could not settle
    reporting    writes the sheets, the uploads and the feedback pages

The stages share these parts:

    gradebook       what the grading folder stores, and the scores that follow from it
    sites           the file names and the sheets of Canvas, Moodle and other course sites
    submission.py   a student's notebook, compared with the version that was handed out
"""
