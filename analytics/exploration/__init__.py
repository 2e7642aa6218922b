"""`explore`: a cohort of one warehouse, with a method for each analysis."""
