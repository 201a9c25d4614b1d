"""Tables, connections, result blobs and the queue."""
