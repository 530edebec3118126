"""`talewright accounts`: who may sign in to `talewright serve`."""

import argparse
import sys
import time
from contextlib import closing
from getpass import getpass
from typing import TYPE_CHECKING

from cli import arguments
from cli.output import Output, confirm, note, open_output
from store.extras import server_extra
from store.home import home_folder
from store.site import Site
from story.errors import TalewrightError

if TYPE_CHECKING:
    from store.accounts import Accounts

_ACTIONS = {
    "add": "Add an account. The password is asked for, or read from standard input.",
    "password": "Give an account a new password, and sign it out everywhere.",
    "remove": "Delete an account with all its conversations, photos, characters and books.",
    "list": "List the accounts.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        action.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON Lines")
        if name != "list":
            action.add_argument("name", type=arguments.text, metavar="NAME")
        if name == "remove":
            action.add_argument("--yes", action="store_true", help="do not ask")


def run(args: argparse.Namespace) -> int:
    with server_extra():
        from store.accounts import Accounts

    with open_output(args.json) as output, closing(Site.from_environment(home_folder())) as site:
        accounts = Accounts(site.database)
        match args.action:
            case "add":
                name = accounts.add(accounts.free(args.name), _password())
                output.result({"account": name, "added": True}, f"Added {name}.")
            case "password":
                accounts.set_password(name := accounts.existing(args.name), _password())
                output.result({"account": name, "changed": True}, f"{name} has a new password, and is signed out.")
            case "remove":
                _remove(site, accounts, name := accounts.existing(args.name), args.yes)
                output.result({"account": name, "removed": True}, f"Removed {name}, and all that it had kept.")
            case _:
                _list(accounts, output)
    return 0


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    try:
        if (password := getpass("Password: ")) == getpass("The same again: "):
            return password
    except EOFError:
        raise TalewrightError("No password was given. Nothing was changed.") from None
    raise TalewrightError("The two passwords differ. Nothing was changed.")


def _remove(site: Site, accounts: "Accounts", name: str, yes: bool) -> None:
    from chat.server.sockets import LOOK_SECONDS

    if not yes:
        confirm(f"Delete {name} with all its conversations, photos, characters and books, for good?")
    # The account goes last, so that after a failure nobody who is given its name finds what was left.
    accounts.lock(name)
    time.sleep(2 * LOOK_SECONDS)  # Until the replicas have closed its sockets, it could still send a message.
    try:
        site.erase(name)
    except TalewrightError as error:
        raise TalewrightError(f"{name} is locked out, but not yet removed. Run this again. {error}") from error
    accounts.remove(name)


def _list(accounts: "Accounts", output: Output) -> None:
    names = accounts.names()
    for name, created in names.items():
        output.result({"account": name, "created": created.isoformat()}, f"{created:%Y-%m-%d}  {name}")
    if not names:
        note("There is no account yet. Add one with: talewright accounts add NAME")
