"""Numbers, expressions over them, and the grammar that reads both. Nothing here knows of HMMs."""
