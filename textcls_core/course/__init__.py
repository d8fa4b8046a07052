"""What a class uses: the playground, lessons and homework."""
