"""Vector fields, projections and symmetric operators."""
