"""The Stillworld wire protocol: its types, its codec and a client (`protocol.client`)."""
