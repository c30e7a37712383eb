"""An HTTP/2 reverse proxy with TLS, for a server on loopback. Its connections can go silent."""

import asyncio
import contextlib
import ssl
import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import h2.config
import h2.connection
import h2.events
import h2.exceptions

HOP_BY_HOP = {b"connection", b"transfer-encoding"}


@dataclass
class Connection:
    writer: asyncio.StreamWriter
    protocol: h2.connection.H2Connection
    paths: list = field(default_factory=list)  # of the requests that it has passed on
    silent: bool = False

    def flush(self):
        data = self.protocol.data_to_send()
        if not self.silent:
            self.writer.write(data)


async def read_body(reader, chunked):
    if chunked:
        while size := int(await reader.readuntil(b"\r\n"), 16):
            yield (await reader.readexactly(size + 2))[:-2]
    else:
        while data := await reader.read(16384):
            yield data


class Http2Proxy:
    """Use it in a `with` block. It passes requests on to `backend`, a URL without TLS."""

    def __init__(self, backend, certificate, key):
        self.backend, self.connections, self.tasks = urlsplit(backend), [], set()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(certificate, key)
        tls.set_alpn_protocols(["h2"])
        self.loop = asyncio.new_event_loop()
        starting = asyncio.start_server(self.accept, "127.0.0.1", 0, ssl=tls)
        self.server = self.loop.run_until_complete(starting)
        self.url = f"https://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self.close(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def silence(self):
        """Drop all data on the open connections, as after a NAT timeout. New ones work."""
        for connection in list(self.connections):
            connection.silent = True

    async def close(self):
        self.server.close()
        for task in self.tasks:
            task.cancel()
        for connection in self.connections:
            connection.writer.transport.abort()
        await asyncio.gather(*self.tasks, asyncio.sleep(0.01), return_exceptions=True)

    def accept(self, reader, writer):
        protocol = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False))
        self.connections.append(Connection(writer, protocol))
        self.tasks.add(self.loop.create_task(self.serve(reader, self.connections[-1])))

    async def serve(self, reader, connection):
        protocol, requests = connection.protocol, {}
        protocol.initiate_connection()
        connection.flush()
        while data := await reader.read(65536):
            for event in [] if connection.silent else protocol.receive_data(data):
                if isinstance(event, h2.events.RequestReceived):
                    requests[event.stream_id] = dict(event.headers), bytearray()
                elif isinstance(event, h2.events.DataReceived):
                    requests[event.stream_id][1].extend(event.data)
                    protocol.acknowledge_received_data(
                        event.flow_controlled_length, event.stream_id
                    )
                elif isinstance(event, h2.events.StreamEnded):
                    work = self.forward(connection, event.stream_id, *requests.pop(event.stream_id))
                    self.tasks.add(self.loop.create_task(work))
            connection.flush()

    async def forward(self, connection, stream, headers, body):
        connection.paths.append(headers[b":path"].decode())
        fields = {name: value for name, value in headers.items() if not name.startswith(b":")}
        fields |= {b"host": headers[b":authority"], b"connection": b"close"}
        lines = [b"%s %s HTTP/1.1" % (headers[b":method"], headers[b":path"])]
        lines += [b"%s: %s" % pair for pair in fields.items()]
        reader, writer = await asyncio.open_connection(self.backend.hostname, self.backend.port)
        with contextlib.closing(writer), contextlib.suppress(h2.exceptions.StreamClosedError):
            writer.write(b"\r\n".join([*lines, b"", body]))
            try:
                await self.relay(reader, connection, stream)
                connection.protocol.end_stream(stream)
            except asyncio.IncompleteReadError:
                connection.protocol.reset_stream(stream, 2)
            connection.flush()

    @staticmethod
    async def relay(reader, connection, stream):
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).strip().split(b"\r\n")
        fields = {name.lower(): value for name, value in (x.split(b": ", 1) for x in lines)}
        kept = [pair for pair in fields.items() if pair[0] not in HOP_BY_HOP]
        connection.protocol.send_headers(stream, [(b":status", status.split()[1]), *kept])
        connection.flush()
        async for data in read_body(reader, b"transfer-encoding" in fields):
            for start in range(0, len(data), 16384):
                connection.protocol.send_data(stream, data[start : start + 16384])
            connection.flush()
