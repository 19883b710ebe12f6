"""The real command, in its own process, on loopback."""

import json
import socket
import time

import httpx
import pytest


def wait_until_closed(port):
    for _ in range(600):
        try:
            socket.create_connection(("127.0.0.1", port)).close()
        except ConnectionError:
            return
        time.sleep(0.05)
    pytest.fail("the server still listens")


@pytest.mark.parametrize("workers", [1, 2])
def test_it_counts_all_workers_drains_on_sigterm_and_logs_no_secret(serving, model_file, workers):
    body = b'{"text": "my private weather"}'
    with serving(model_file, "--workers", workers, token="s3cret") as server:
        with httpx.Client(base_url=server.url, params={"token": "s3cret"}, headers={"Connection": "close"}) as client:
            for _ in range(20):
                assert client.post("/parse", content=body).status_code == 200
            assert client.post("/model/parse", content=body[:-1]).status_code == 400
            as_java_does = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
            assert client.post("/model/parse", content=body, headers=as_java_does).status_code == 200
            # A worker counts a request just after it has answered it.
            counted = 'farman_request_seconds_count{path="/parse",status="200"} 20.0'
            assert any(counted in client.get("/metrics").text for _ in range(50))

        with socket.create_connection(("127.0.0.1", server.port)) as caller, caller.makefile("rb") as reply:
            head = b"POST /parse?token=s3cret HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
            caller.sendall(head + b"Content-Length: %d\r\n\r\n" % len(body))
            assert b"100" in reply.readline()
            server.process.terminate()
            wait_until_closed(server.port)
            caller.sendall(body)
            assert json.loads(reply.read().rpartition(b"\r\n\r\n")[2])["text"] == "my private weather"
        assert server.process.stdout.read() == ""
        assert server.process.wait() == 0


@pytest.mark.parametrize("workers", [1, 2])
def test_a_missing_model_is_one_message(cli, workers):
    result = cli("serve", "missing.farman", "--port", 0, "--workers", workers)
    assert result.status == 2
    assert "missing.farman: no such model" in result.err


def test_a_port_in_use_is_one_message(cli, model_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", model_file, "--port", taken.getsockname()[1])
    assert result.status == 2
    assert "--port" in result.err


def test_limits_need_a_robot_model(cli, model_file, tmp_path):
    (tmp_path / "limits.toml").write_text("max_step_m = 1")
    result = cli("serve", model_file, "--port", 0, "--limits", tmp_path / "limits.toml")
    assert result.status == 2
    assert "robot" in result.err
