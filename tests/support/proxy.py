"""A reverse proxy on loopback that ends TLS, and passes the headers that the docs ask for."""

import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLSocket

from tests.support.tls import add_tls


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hops = [*self.headers.get_all("X-Forwarded-For", []), self.client_address[0]]
        headers = dict(self.headers) | {
            "X-Forwarded-For": ", ".join(hops),
            "X-Forwarded-Proto": "https" if isinstance(self.connection, SSLSocket) else "http",
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection("127.0.0.1", self.server.site_port)) as site:
            site.request(self.command, self.path, body, headers)
            answer = site.getresponse()
            self.send_response_only(answer.status)
            for name, value in answer.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.read())

    do_POST = do_GET


@contextmanager
def tls_proxy(site_port, certificates):
    """Gives the proxy's https origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.site_port = site_port
        add_tls(server, certificates)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
