"""A worker's end of the pipes to its parent."""

import ctypes
from typing import Any, BinaryIO, NamedTuple

from clinfo_plus.profile import protocol


class Pipes(NamedTuple):
    requests: BinaryIO
    replies: BinaryIO

    def receive(self) -> Any:
        return protocol.decode(self.requests.readline())

    def exchange(self, message: protocol.Message) -> Any:
        try:
            line = protocol.encode(message)
        except (TypeError, ValueError) as error:
            # If the worker died of this, the driver would get the blame.
            fault = protocol.Fault("bug", f"clinfo-plus itself failed to send a result: {error}")
            line = protocol.encode(protocol.Result(fault=fault))
        # What a driver has printed through C's buffers must reach the parent too.
        ctypes.CDLL(None).fflush(None)
        self.replies.write(line)
        self.replies.flush()
        return self.receive()
