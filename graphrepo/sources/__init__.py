"""What each source says, and how several sources become one graph."""
