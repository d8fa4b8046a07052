"""What a file of classified texts says: the shares of its classes, its groups and its themes."""
