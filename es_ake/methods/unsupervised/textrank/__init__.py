"""Li and Wang's TextRank, and its use of known keywords."""
