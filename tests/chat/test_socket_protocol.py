import socket

import pytest
import uvicorn
from fastapi import FastAPI, WebSocket
from websockets.asyncio.client import connect
from websockets.frames import Frame, Opcode

from chat.launch import configured


@pytest.mark.parametrize(("is_leaving", "code"), [(True, 1005), (False, 1012)])
async def test_the_server_ends_cleanly_although_a_tab_closes_in_that_moment(is_leaving, code):
    app = FastAPI()

    @app.websocket("/")
    async def listen(tab: WebSocket):
        await tab.accept()
        await tab.receive()

    config = configured(app)
    config.load()
    server = uvicorn.Server(config)
    server.lifespan = config.lifespan_class(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        await server.startup([listener])
        async with connect(f"ws://127.0.0.1:{listener.getsockname()[1]}", proxy=None) as tab:
            if is_leaving:
                (connection,) = server.server_state.connections
                connection.data_received(Frame(Opcode.CLOSE, b"").serialize(mask=True))
            await server.shutdown([listener])
        assert tab.close_code == code
