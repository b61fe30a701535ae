"""Who is asking: guests, the owner and their sign-ins."""
