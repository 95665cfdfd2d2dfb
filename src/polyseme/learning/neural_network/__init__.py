"""`polyseme train-encoder`. Only this package imports PyTorch."""
