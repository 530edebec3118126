"""What differs for a visitor with an account, short of a running server."""

import httpx
import pytest
from fastapi import FastAPI

from chat.uploads import Uploads
from chat.visitor import explained, placed, visitor
from story.errors import LimitError, NotFoundError


async def test_an_error_names_no_path_of_the_server_and_no_terminal(home):
    cause = f"Cannot use {home}/a: see /mnt/photos/ab, a/b/c or http://gpu:80/v1/x. The terminal has the details."
    visitor.set("local")
    assert explained(cause) == cause
    visitor.set("ana")
    assert explained(cause) == (
        "Cannot use the server's storage: see the server's storage, a/b/c or http://gpu:80/v1/x."
        " The server's log has the details."
    )
    assert placed("/srv/models/small on this computer writes") == "small on this server writes"


async def test_waiting_uploads_are_bounded_for_each_account(tmp_path, monkeypatch):
    monkeypatch.setattr("chat.uploads.WAITING_BYTES", 25_000)
    app, uploads = FastAPI(), Uploads(tmp_path)
    app.include_router(uploads.router())

    async def upload(name, tab):
        visitor.set(name)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client:
            return (await client.post(f"/project/file?session_id={tab}", files={"file": bytes(10_000)})).json()["id"]

    bens, left = await upload("ben", "one"), await upload("ana", "closed")
    kept = [await upload("ana", "one"), await upload("ana", "one")]
    with pytest.raises(LimitError, match="Send these first"):
        await upload("ana", "one")
    with pytest.raises(NotFoundError, match="2 files"):
        uploads.claim([left, bens])
    assert (len(uploads.claim(kept)), len(list(tmp_path.iterdir()))) == (2, 3)
    monkeypatch.setattr("chat.uploads._WAITING_SECONDS", -1)
    await upload("ana", "one")
    visitor.set("ben")
    with pytest.raises(NotFoundError):
        uploads.claim([bens])
