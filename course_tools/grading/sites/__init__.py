"""The file names and the sheets of Canvas, Moodle, Brightspace and Blackboard."""
