"""`explore`: running real game code down every path of its random draws."""
