"""The `course` command. Starting ships to students; `grading` and `publishing` stay with the instructor."""
