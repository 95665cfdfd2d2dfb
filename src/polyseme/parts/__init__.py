"""What a model holds, as tagging reads it. The code that learns these is in `learning`."""
