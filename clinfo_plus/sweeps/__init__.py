"""The generated tests of `audit`: every operator and built-in, for every type and vector width."""
