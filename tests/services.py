"""Real PostgreSQL and a real S3-compatible server, on loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory

import pytest


def lacking(what):
    if os.environ.get("TALEWRIGHT_TEST_SERVICES") == "required":
        pytest.fail(f"needs {what}, and TALEWRIGHT_TEST_SERVICES=required")
    pytest.skip(f"needs {what}")


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    return shutil.which(name, path=path) or lacking(f"the program {name}")


def module(name):
    try:
        return __import__(name)
    except ImportError:
        return lacking(f"the package {name}")


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Service:
    """A program that can be stopped and started again on its data."""

    def __init__(self, command, folder, probe, stop_signal, **options):
        self._command, self._probe, self._stop_signal, self._options = command, probe, stop_signal, options
        self._folder, self._process = folder, None

    def start(self):
        log = self._folder / "log"
        with log.open("ab") as file:
            self._process = subprocess.Popen(self._command, stdout=file, stderr=file, cwd=self._folder, **self._options)
        deadline = time.monotonic() + 90
        while True:
            try:
                return self._probe()
            except Exception as error:  # noqa: BLE001 - each client has its own ways to say "not yet"
                if self._process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"{self._command[0]} did not start: {error}\n{log.read_text('utf-8')[-2000:]}")
                time.sleep(0.1)

    def stop(self):
        if self._process:
            self._process.send_signal(self._stop_signal)
            self._process.wait()


class Postgres(Service):
    def __init__(self, folder):
        self._psycopg = module("psycopg")
        initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        self.programs = Path(initdb).resolve().parent
        password, (port,) = token_hex(8), free_ports(1)
        self._url = f"postgresql://talewright:{password}@127.0.0.1:{port}"
        (folder / "password").write_text(password, encoding="utf-8")
        user = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.
        if user:
            for path in (folder, folder / "password"):
                shutil.chown(path, **user)
        making = ["-U", "talewright", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([initdb, "-D", "data", *making], cwd=folder, check=True, capture_output=True, **user)
        command = [self.programs / "postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", "", "-F"]
        super().__init__(command, folder, lambda: self._run("SELECT 1"), signal.SIGQUIT, **user)

    def _run(self, statement):
        with self._psycopg.connect(f"{self._url}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def database(self, options=""):
        """The URL of a new, empty one."""
        name = f"test_{token_hex(6)}"
        self._run(f"CREATE DATABASE {name} {options}")
        yield f"{self._url}/{name}"
        self._run(f"DROP DATABASE {name} WITH (FORCE)")


class S3(Service):
    """SeaweedFS, with one bucket."""

    BUCKET = "talewright"

    def __init__(self, folder):
        boto3, weed = module("boto3"), program("weed")
        from botocore.config import Config

        names = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        key, secret, address = token_hex(8), token_hex(16), f"http://127.0.0.1:{ports['s3.port']}"
        user = {"name": "test", "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [user]}), encoding="utf-8")
        self._variables = {
            "AWS_ENDPOINT_URL": address,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.client = boto3.Session(key, secret, region_name="us-east-1").client(
            "s3", endpoint_url=address, config=Config(retries={"total_max_attempts": 1}, proxies={})
        )
        flags = ports | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 30,
            "s3.port.iceberg": 0,
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "filer.localSocket": "filer.sock",
        }
        command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
        super().__init__(command, folder, self._write, signal.SIGKILL)
        self._sockets = [f"seaweedfs-{name.replace('.port.', '-')}-{port}.sock" for name, port in ports.items()]

    def stop(self):
        super().stop()
        for name in self._sockets:  # It has no flag for where these go.
            Path("/tmp", name).unlink(missing_ok=True)

    def _write(self):
        if not self.client.list_buckets()["Buckets"]:
            self.client.create_bucket(Bucket=self.BUCKET)
        for key in ("first", "second"):  # It takes one write, and then holds the next until it has run for 15 s.
            self.client.put_object(Bucket=self.BUCKET, Key=key, Body=b"ready")

    def variables(self):
        """For a new, empty prefix."""
        return self._variables | {"TALEWRIGHT_BUCKET": f"s3://{self.BUCKET}/{token_hex(6)}"}

    def keys(self, variables):
        prefix = variables["TALEWRIGHT_BUCKET"].rpartition("/")[2]
        found = self.client.list_objects_v2(Bucket=self.BUCKET, Prefix=f"{prefix}/").get("Contents", ())
        return [one["Key"] for one in found]


@contextmanager
def running(kind):
    """`Postgres` or `S3`. Not in pytest's folder, which PostgreSQL's own user may not enter."""
    with TemporaryDirectory(prefix="talewright-service-") as folder:
        service = kind(Path(folder))
        try:
            service.start()
            yield service
        finally:
            service.stop()
