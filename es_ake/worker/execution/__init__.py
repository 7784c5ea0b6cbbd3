"""Reading, extracting and writing, page by page."""
