"""Charts: `specs.py` says what to draw, in plain values, and `draw.py` draws it with matplotlib."""
