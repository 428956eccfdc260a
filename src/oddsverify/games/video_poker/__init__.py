"""Video poker: five cards, any of which may be held while the rest are drawn again.

A *hold* is the cards kept, as a mask of their places in the hand. `subsets` numbers the classes of hands of up to
five cards, and adds up a table over all the final hands that contain each. What a hold draws is then had by inclusion
and exclusion over the cards thrown away, which `holds` does. `users` runs a user's function on every hand.
"""
