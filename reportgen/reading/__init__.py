"""From files and tables to checked arrays. `scored.py` is the way in; this file stays empty so that it loads lazily."""
