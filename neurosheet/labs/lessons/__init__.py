"""The labs of a first course. Each file that sets LAB is one; the others are their parts."""
