"""What only maintainers run. It is not part of the installed package."""
