import socket
import threading

import pytest
from confine.helpers import PATIENCE, Daemon, python

from handlercheck.confine import Holes, Sandbox, servers
from handlercheck.errors import Unusable


@pytest.fixture
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("d")  # a socket's path must be short


@pytest.mark.parametrize("kind", Daemon.KINDS)
def test_a_daemon_is_out_of_reach(confinement, unconfined, folder, kind):
    with Sandbox(confinement, Holes(readable=[folder])) as box, Daemon(kind, folder) as daemon:
        for knock in daemon.knocks:
            python(box, knock)
            assert not daemon.was_reached(), knock
            python(unconfined, knock)
            assert daemon.was_reached(), knock


def test_a_link_in_scratch_does_not_lead_to_a_daemon(box, unconfined, folder):
    knock = "os.symlink(sys.argv[1], 'link'); socket.socket(socket.AF_UNIX).connect('link')"
    with Daemon("unix", folder) as daemon:
        assert "ConnectionRefusedError" in python(box, knock, daemon.address).err
        assert not daemon.was_reached()
        python(unconfined, knock, daemon.address)
        assert daemon.was_reached()


def test_a_server_of_its_own_does_not_open_the_same_port_of_a_daemon(box, folder):
    with Daemon("tcp", folder) as daemon:
        own = f"own = socket.create_server(('127.0.0.2', {daemon.address[1]})); print('bound')"
        assert python(box, f"{own}\n{daemon.knocks[0]}").out == "bound"
        assert not daemon.was_reached()


def test_a_socket_hole_opens_only_itself(confinement, folder):
    (folder / "other").mkdir()
    with (
        Daemon("unix", folder) as named,
        Daemon("unix", folder / "other") as other,
        Sandbox(confinement, Holes(sockets=[folder / "s"], readable=[folder])) as box,
    ):
        python(box, named.knocks[0])
        python(box, other.knocks[0])
        assert (named.was_reached(), other.was_reached()) == (True, False)


@pytest.mark.parametrize(
    ("family", "kind", "address"),
    [
        ("INET", "STREAM", ("127.0.0.1", 0)),
        ("INET", "DGRAM", ("127.0.0.1", 0)),
        ("UNIX", "STREAM", "own.sock"),
        ("UNIX", "DGRAM", "own.sock"),
        ("UNIX", "STREAM", ""),
    ],
    ids=Daemon.KINDS,
)
def test_its_own_servers_work(box, family, kind, address):
    code = f"""
server, client = (socket.socket(socket.AF_{family}, socket.SOCK_{kind}) for _ in range(2))
server.bind({address!r})
if stream := server.type == socket.SOCK_STREAM:
    server.listen()
client.connect(server.getsockname())
client.sendmsg([b'hello'])
print((server.accept()[0] if stream else server).recv(5).decode())
"""
    ran = python(box, code)
    assert ran.out == "hello", ran.err


def test_the_suites_listener_is_reachable(box):
    listener = box.listen()
    listener.settimeout(PATIENCE)
    python(box, f"socket.create_connection({listener.getsockname()}).send(b'hello')")
    with listener.accept()[0] as connection:
        assert connection.recv(5) == b"hello"


def test_one_command_reaches_anothers_server_on_a_free_port(box):
    address = ("127.0.0.1", box.free_port())
    serve = f"s = socket.create_server({address})\nif not os.fork(): os.close(1); s.accept()[0].send(b'hello')"
    assert python(box, serve).status == 0
    assert python(box, f"print(socket.create_connection({address}).recv(5))").out == "b'hello'"


@pytest.fixture
def echo():
    """The port of a server that answers once, in capitals, when the client has finished sending."""

    def serve():
        with server.accept()[0] as connection, connection.makefile("rb") as request:
            connection.sendall(request.read().upper())

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(PATIENCE)
        threading.Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1]


ASK = """
s = socket.create_connection((sys.argv[1], int(sys.argv[2])), timeout=60)
s.sendall(b'x' * 1_000_000)
s.shutdown(socket.SHUT_WR)
print(s.makefile('rb').read().count(b'X'))
"""


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_connect_hole_opens_only_itself(confinement, folder, echo, name):
    with Daemon("tcp", folder) as other, Sandbox(confinement, Holes(connect=[f"{name}:{echo}"])) as box:
        assert python(box, ASK, name, echo).out == "1000000"
        python(box, other.knocks[0])
        assert not other.was_reached()


@pytest.mark.parametrize("confinement", ["bubblewrap"], indirect=True)
def test_a_named_hole_resolves_with_no_name_server(confinement, echo, monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *args, **options: resolve("127.0.0.1", *args, **options))
    with Sandbox(confinement, Holes(connect=[f"database.test:{echo}"])) as box:
        assert python(box, ASK, "database.test", echo).out == "1000000"


def test_only_a_named_hole_admits_the_name_servers(tmp_path, monkeypatch):
    monkeypatch.setattr(servers, "_RESOLV_CONF", tmp_path / "resolv.conf")
    (tmp_path / "resolv.conf").write_text("# nameserver 127.0.0.8\n\nnameserver 127.0.0.9\n")
    direct = ("tcp", "127.0.0.7", 5432)
    assert servers.Server("db", 5432, ("127.0.0.7",)).endpoints(resolver=True) == [direct, ("udp", "127.0.0.9", 53)]
    assert servers.Server("127.0.0.7", 5432, ("127.0.0.7",)).endpoints(resolver=True) == [direct]


@pytest.mark.parametrize("text", ["127.0.0.1", ":80", "127.0.0.1:port", "127.0.0.1:99999"])
def test_a_malformed_hole_is_named(confinement, text):
    with pytest.raises(Unusable, match=text), Sandbox(confinement, Holes(connect=[text])):
        pass
