"""How a result is printed: its formula, with all the conditions under which it is true."""
