"""Round draws and the final one."""
