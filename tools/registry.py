"""Every tool, by name."""

from langchain_core.tools import BaseTool

from tools.answer import answer
from tools.ask_photo import ask_photo
from tools.caption import caption
from tools.recaption import recaption
from tools.tell_album import tell_album

TOOLS: dict[str, BaseTool] = {tool.name: tool for tool in (tell_album, caption, recaption, ask_photo, answer)}
