"""Characters to tokens. ASCII, Unicode and LaTeX end here, so the grammar sees one notation."""
