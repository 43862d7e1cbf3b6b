"""From the result to words, charts and documents. `render.py` is the way in."""
