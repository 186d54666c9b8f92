"""The bash tool: judged by marker files, the process table, decoys and a loopback listener."""
