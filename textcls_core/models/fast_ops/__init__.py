"""Speed tricks. Each gives what the plain way gives, so a network can be read without them."""
