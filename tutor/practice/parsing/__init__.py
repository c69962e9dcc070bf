"""From the syntax tree of a student's line to the values that it states."""
