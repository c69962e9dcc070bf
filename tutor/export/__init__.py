"""From a document to a file, one module a format."""
