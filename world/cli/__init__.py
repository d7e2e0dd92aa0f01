"""The `stillworld` command."""
