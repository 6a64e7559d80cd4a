"""A certificate for loopback, from an authority that a test can choose to trust."""

import socket
import ssl
from contextlib import suppress
from dataclasses import dataclass

import pytest
import trustme

TLS_HANDSHAKE = b"\x16"


@dataclass
class Certificates:
    authority_file: str
    server: ssl.SSLContext


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    authority, path = trustme.CA(), tmp_path_factory.mktemp("tls") / "authority.pem"
    authority.cert_pem.write_to_path(path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return Certificates(str(path), context)


def add_tls(server, certificates):
    """Make an HTTP server speak TLS too, on the same port, since a test cannot have 80 and 443."""
    handle = server.finish_request

    def finish_request(connection, address):
        if connection.recv(1, socket.MSG_PEEK) != TLS_HANDSHAKE:
            handle(connection, address)
            return
        wrap = certificates.server.wrap_socket
        with suppress(OSError), wrap(connection, server_side=True) as secured:
            handle(secured, address)

    server.finish_request = finish_request
