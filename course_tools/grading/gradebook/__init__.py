"""What a grading folder stores (records, marks and rosters), and the scores that follow from it."""
