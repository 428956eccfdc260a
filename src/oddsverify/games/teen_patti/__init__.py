"""Teen Patti, under any house rules."""
