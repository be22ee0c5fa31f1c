"""`audit`: running the tests of a driver, and narrowing each failure to what is at fault."""
