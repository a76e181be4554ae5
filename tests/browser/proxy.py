"""A reverse proxy on 127.0.0.1 that serves one path prefix and nothing else."""

import socket
from contextlib import contextmanager, suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from urllib.parse import urlsplit


@contextmanager
def proxy(target, prefix, strips_prefix):
    class Handler(StreamRequestHandler):
        def handle(self):
            lines = list(iter(lambda: self.rfile.readline().strip(), b""))
            if not lines or not lines[0].split()[1].startswith(prefix.encode()):
                self.wfile.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                return
            if strips_prefix:
                lines[0] = lines[0].replace(prefix.encode(), b"/", 1)
            lines = [line.replace(b"keep-alive", b"close") for line in lines]  # one request a connection
            with socket.create_connection(("127.0.0.1", urlsplit(target).port)) as upstream:
                upstream.sendall(b"\r\n".join([*lines, b"", b""]))
                Thread(target=_pump, args=(self.rfile.read1, upstream.sendall), daemon=True).start()
                _pump(upstream.recv, self.wfile.write)
                with suppress(OSError):
                    self.connection.shutdown(socket.SHUT_RDWR)

    class Server(ThreadingTCPServer):
        daemon_threads, request_queue_size = True, 128

    with Server(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}{prefix}"
        finally:
            server.shutdown()


def _pump(read, write):
    with suppress(OSError, ValueError):
        while data := read(65536):
            write(data)
