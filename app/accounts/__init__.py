"""Who is asking: guests, accounts, and the ways in which they prove it."""
