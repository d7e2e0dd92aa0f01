"""`stillworld play`: a text client, which knows the server only through `protocol.client`."""
