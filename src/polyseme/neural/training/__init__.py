"""Training the encoder. This is the only part of Polyseme that needs PyTorch."""
