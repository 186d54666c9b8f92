"""A whole application as the subject: the suite plays the model, and each call is a turn of a conversation."""
