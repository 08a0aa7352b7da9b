"""What each operation means, and the evaluators of terms."""
