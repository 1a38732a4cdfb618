"""One algorithm a file, each a pure function to a frozen result. No wording, no formats."""
