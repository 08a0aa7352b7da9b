"""Everything that is trusted. No float and no solver is used here."""
