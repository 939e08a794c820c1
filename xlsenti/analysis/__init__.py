"""What a corpus says: its topics, the shares of the classes, and how they change over time."""
