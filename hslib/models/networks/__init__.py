"""The PyTorch side of the neural models. Imported only when one is fitted."""
