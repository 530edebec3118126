"""`talewright serve`: serves the chat to people with accounts."""

import argparse
import ipaddress

from cli import arguments
from store.extras import server_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", type=arguments.up_to(65535), default=8000, metavar="N", help="the port to listen on (default: 8000)"
    )
    parser.add_argument("--address", metavar="URL", help="what people open, such as https://stories.example.org")
    parser.add_argument(
        "--proxy",
        type=_network,
        action="append",
        default=[],
        metavar="IP",
        help="a proxy, or a network of them, whose X-Forwarded-For is believed; may be repeated",
    )
    parser.add_argument(
        "--metrics-port", type=arguments.up_to(65535), metavar="N", help="serve Prometheus metrics here, on 127.0.0.1"
    )


def run(args: argparse.Namespace) -> int:
    with server_extra():
        from chat.server.launch import serve

    serve(args.host, args.port, args.address, args.proxy, args.metrics_port)
    return 0


def _network(given: str) -> str:
    try:
        return str(ipaddress.ip_network(given, strict=False))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{given!r} is not an IP address or a network like 10.0.0.0/24") from None
