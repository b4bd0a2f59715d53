"""The sixfold command."""
