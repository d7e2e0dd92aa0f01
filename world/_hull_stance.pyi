# Used only from other kernels, through its .pxd.
