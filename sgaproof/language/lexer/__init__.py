"""The lexer: characters to tokens. ASCII, Unicode and LaTeX all end in the same tokens."""
