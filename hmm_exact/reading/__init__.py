"""From text to models, sequences and answer sheets, with errors that name the file and line."""
