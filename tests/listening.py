from app.client import Client
from harness.servers import Process


class Listening(Process):
    """A server for a test that plays nothing, and so need not wait for the engine."""

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with Client(self.url, key="", retries=0) as client:
            return client.is_alive()
