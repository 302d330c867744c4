"""Who is good, how sure we are, and what to do better. docs/reference/report.md has the methods.

`Evidence` goes in, and `analysis.Analysis` gives the structs in `results`. Only `evidence`,
`results`, `sentences` and `wording` load no SciPy, so a web process imports only those.
"""
