"""The `course` command.

Students receive the code that starts and upgrades the course. The folders `assignments`, `grading` and
`publishing` stay with the instructor.
"""

# In a bundle, `course release` adds the time of the release, so that pip sees each one as a newer version.
__version__ = "0.3.0"
