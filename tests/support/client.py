"""A Thrift client generated from Skep's own IDL.

`hms` holds every struct, enum and exception of the IDL: `hms.Table`, `hms.LockType.EXCLUSIVE`.
"""

import hashlib
import importlib
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from thrift.protocol.TBinaryProtocol import TBinaryProtocolAccelerated
from thrift.protocol.TCompactProtocol import TCompactProtocolAccelerated
from thrift.transport.TSocket import TSocket
from thrift.transport.TTransport import HARD_MAX_FRAME_SIZE, TBufferedTransport, TFramedTransport

from support.processes import LOOPBACK

_REPOSITORY = Path(__file__).resolve().parents[2]
_IDL_FILES = sorted((_REPOSITORY / "idl").glob("*.thrift"))
_PROTOCOLS = {"binary": TBinaryProtocolAccelerated, "compact": TCompactProtocolAccelerated}


def _generated_code() -> Path:
    """One folder for each content of the IDL. It appears whole, by a rename, so racing is safe."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in _IDL_FILES)).hexdigest()
    folder = _REPOSITORY / "build" / "python-idl" / digest[:16]
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            idl = _REPOSITORY / "idl" / "metastore.thrift"
            subprocess.run(["thrift", "-r", "--gen", "py", "-out", draft, idl], check=True)
            try:
                os.rename(draft, folder)
            except OSError:
                if not folder.is_dir():
                    raise
    return folder


def _load_types() -> SimpleNamespace:
    types = {}
    for path in _IDL_FILES:
        module = importlib.import_module(f"skep_idl.{path.stem}.ttypes")
        for name, value in vars(module).items():
            if isinstance(value, type) and value.__module__ == module.__name__:
                types[name] = value
    return SimpleNamespace(**types)


def _let_python_annotate(exception: type) -> None:
    """Generated exceptions refuse every assignment, yet contextlib sets `__traceback__`."""
    exception.__setattr__ = BaseException.__setattr__
    exception.__delattr__ = BaseException.__delattr__


sys.path.insert(0, str(_generated_code()))
hms = _load_types()
# The generated service: `<method>_args` and `<method>_result` for each call.
service = importlib.import_module("skep_idl.metastore.Metastore")

for _type in vars(hms).values():
    if issubclass(_type, BaseException):
        _let_python_annotate(_type)


class Client(service.Client):
    """One connection, with a method for each call of the IDL. Not for use by two threads."""

    def __init__(self, protocol, endpoint: TSocket):
        super().__init__(protocol)
        self.protocol = protocol
        self._endpoint = endpoint

    def reply_has_begun(self) -> bool:
        """After a `send_<method>`, waits for the first byte of the reply and leaves it unread."""
        return bool(self._endpoint.handle.recv(1, socket.MSG_PEEK))

    def close(self) -> None:
        self.protocol.trans.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_) -> None:
        self.close()


def connect(
    port: int, transport: str = "buffered", protocol: str = "binary", timeout: float = 120
) -> Client:
    """Connects on loopback. `transport` and `protocol` are spelled as in `skep serve`."""
    endpoint = TSocket(LOOPBACK, port, socket_family=socket.AF_INET)
    endpoint.setTimeout(timeout * 1000)
    stream = {
        "buffered": lambda: TBufferedTransport(endpoint, rbuf_size=1 << 16),
        "framed": lambda: TFramedTransport(endpoint, max_frame_size=HARD_MAX_FRAME_SIZE),
    }[transport]()
    stream.open()
    return Client(_PROTOCOLS[protocol](stream, string_length_limit=None), endpoint)
