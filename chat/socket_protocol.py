"""uvicorn's WebSocket, mended for a tab that closes just as the server ends."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol


class SocketProtocol(WebSocketsSansIOProtocol):
    def shutdown(self) -> None:
        """uvicorn 0.58 says goodbye a second time, which raises and so skips the rest of the clean-up."""
        if not self.transport.is_closing():
            super().shutdown()
