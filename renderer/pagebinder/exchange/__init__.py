"""What the stages store for each other, and the HTML that they write for the engines."""
