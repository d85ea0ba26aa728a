"""Results as documents, and documents as charts, HTML and Markdown."""
