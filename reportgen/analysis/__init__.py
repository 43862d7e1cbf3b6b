"""From checked arrays to a result, in NumPy. `study.py` is the way in."""
