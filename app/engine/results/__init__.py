"""What play yields, in the form in which it is stored and read."""
