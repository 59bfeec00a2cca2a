"""The provers of path counts."""
