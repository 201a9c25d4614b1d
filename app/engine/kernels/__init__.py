"""What compiled code is made of: structs, their lowering, the compiler and randomness."""
