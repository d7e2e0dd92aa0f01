"""What the ground is: generators, woods and the arithmetic of pads."""
