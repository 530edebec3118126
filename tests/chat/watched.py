"""Serves the chat, and notes in the file "connections" each that Python opens. Only those to loopback go through."""

import os
import runpy
import sys
from pathlib import Path

NOTES = Path(os.environ["TALEWRIGHT_HOME"]).with_name("connections")
ADDRESS_AT = {"connect": 1, "sendto": 1, "sendmsg": 1, "getaddrinfo": 0, "gethostbyname": 0, "gethostbyaddr": 0}
EVENTS = {f"socket.{call}": place for call, place in ADDRESS_AT.items()}


def watch(event, arguments):
    if event in EVENTS and (address := arguments[EVENTS[event]]):
        with NOTES.open("a", encoding="utf-8") as notes:
            print(event, address, file=notes)
        if (address[0] if isinstance(address, tuple) else address) != "127.0.0.1":
            raise ConnectionRefusedError(address)


NOTES.touch()
sys.addaudithook(watch)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
