"""bee-map.

`ranking` orders the declarations, `focus` lifts those near a place, `folders` chooses the folders to name, and
`repository` fits all that into the budget.
"""
