"""The processes that run engines, and the small jobs that they are sent."""
