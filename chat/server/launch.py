"""Starts the chat as a shared server."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from chat.launch import assembled, listen
from chat.server.address import Address, is_loopback
from chat.server.login import Login
from chat.server.watch import Readiness, run_watched
from chat.studio import Studio
from store.accounts import Accounts
from store.home import home_folder
from store.site import Site
from story.errors import TalewrightError

_ADD = "Add one with: talewright accounts add NAME"


def serve(
    host: str, port: int, public: str | None = None, proxies: Sequence[str] = (), metrics_port: int | None = None
) -> None:
    """Prints the address, and serves until the process is told to end."""
    given = Address.public(public) if public else None
    with closing(Site.from_environment(home_folder())) as site:
        accounts = Accounts(site.database)
        has_accounts = bool(accounts.names())
        if not is_loopback(host):
            if not has_accounts:
                raise TalewrightError(f"There is no account, so the server will not listen on {host!r}. {_ADD}")
            if not given:
                raise TalewrightError(f"To listen on {host!r}, give the address that people will open, with --address.")
        site.check()
        studio = Studio(site.home, site)
        with listen(host, port) as listener:
            port = listener.getsockname()[1]
            address = given or Address.loopback(host, port)
            lines = [f"Talewright is at {address.url}" + (f" (listening on {host}, port {port})" if given else "")]
            if not has_accounts:
                lines.append(f"There is no account yet, so nobody can sign in. {_ADD}")
            if address.is_exposed:
                lines.append("Passwords and photos will cross the network unencrypted. An https proxy prevents that.")
            with assembled(studio, Login(accounts, address), partial(print, *lines, sep="\n", flush=True)) as app:
                run_watched(app, listener, proxies, Readiness(site, studio.models), metrics_port)
