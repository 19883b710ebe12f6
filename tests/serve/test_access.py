from urllib.parse import quote

import pytest

from farman import FarmanError

TOKEN = "k+9/Zé ="


@pytest.fixture
def never_binding(monkeypatch):
    """Stop the command where it would take its address, so that no test listens beyond loopback."""

    def refuse(host, port):
        raise FarmanError(f"would listen on {host}")

    monkeypatch.setattr("farman.serve.server._bind", refuse)
    monkeypatch.delenv("FARMAN_TOKEN", raising=False)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example"])
def test_another_address_needs_a_token_or_no_auth(cli, never_binding, monkeypatch, host):
    def attempt(*options):
        return cli("serve", "robot-es", "--host", host, *options)

    assert attempt().status == 2
    assert "FARMAN_TOKEN" in attempt().err
    assert "would listen" in attempt("--no-auth").err
    monkeypatch.setenv("FARMAN_TOKEN", " ")
    assert "FARMAN_TOKEN" in attempt().err
    monkeypatch.setenv("FARMAN_TOKEN", "secret")
    assert "would listen" in attempt().err


def test_loopback_is_the_default_and_needs_no_token(cli, never_binding):
    assert "would listen on 127.0.0.1" in cli("serve", "robot-es").err
    for host in ["localhost", "::1"]:
        assert f"would listen on {host}" in cli("serve", "robot-es", "--host", host).err


def test_the_token_is_taken_from_a_header_or_the_query(connect):
    client = connect(token=TOKEN)
    assert client.get("/model", headers={b"Authorization": f"bearer {TOKEN}".encode()}).status_code == 200
    assert client.get("/status", params={"token": TOKEN}).status_code == 200
    assert client.get(f"/status?token={quote(TOKEN, safe='+/=')}").status_code == 200


@pytest.mark.parametrize("query", ["", "token=", "token=k", f"token={quote(TOKEN)}x", "token=%ff%00"])
def test_without_the_token_nothing_about_the_model_is_told(connect, query):
    client = connect(token=TOKEN, anyone=True)
    for path in ["/model", "/metrics", "/status", "/unknown", "/health/../model"]:
        assert client.get(f"{path}?{query}", headers={"Authorization": "Bearer k"}).status_code == 401
    assert client.post(f"/parse?{query}", json={"text": "a"}).headers["www-authenticate"] == "Bearer"
    assert client.post(f"/model/parse?{query}", json={"text": "a"}).json()["reason"] == "NotAuthenticated"


def test_probes_and_the_empty_page_need_no_token(connect):
    client = connect(token=TOKEN)
    for path in ["/health", "/version", "/", "/page.js"]:
        assert client.get(path).status_code == 200
    paths = client.get("/openapi.json").json()["paths"]
    assert paths["/parse"]["post"]["security"]
    assert "security" not in paths["/health"]["get"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "hostile.example:8000"},
        {"Host": "localhost.hostile.example"},
        {"Host": "["},
        {"Origin": "https://hostile.example"},
        {"Origin": "null"},
    ],
)
def test_a_page_from_elsewhere_cannot_call_a_local_server(connect, headers):
    def status(client):
        return client.post("/parse?token=secret", json={"text": "a"}, headers=headers).status_code

    assert status(connect()) == 403
    assert status(connect(token="secret")) == status(connect(anyone=True)) == 200


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "[::1]:9000", "127.0.0.1"])
def test_local_names_are_answered(client, host):
    assert client.get("/model", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


def test_no_origin_is_allowed_to_read_replies(connect):
    client = connect(anyone=True)
    asking = {"Origin": "https://hostile.example", "Access-Control-Request-Method": "POST"}
    for reply in [client.options("/parse", headers=asking), client.post("/parse", json={"text": "a"}, headers=asking)]:
        assert "access-control-allow-origin" not in reply.headers
