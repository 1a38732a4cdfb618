"""One file a format. Each draws the blocks of a document, and knows nothing of HMMs."""
