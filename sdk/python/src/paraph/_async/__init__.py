"""The client's input and output. The asynchronous package is the source of the synchronous one."""
