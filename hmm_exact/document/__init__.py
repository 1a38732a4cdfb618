"""What an explanation is made of, and how it fits a page. Nothing here knows of HMMs or formats."""
