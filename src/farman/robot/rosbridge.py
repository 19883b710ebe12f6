"""One connection to a rosbridge server."""

import logging
from collections.abc import Callable
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from farman.errors import FarmanError, require_extra

CONNECT_S = 5.0
ANSWER_S = 3.0

Message = dict[str, Any]


class Bridge:
    """A connection that, once lost, stays lost.

    Left alone, roslibpy would keep what is sent meanwhile, reconnect, and deliver those old velocities.
    """

    def __init__(self, url: str) -> None:
        require_extra("ros", "Driving a ROS 2 robot")
        import roslibpy

        _check_url(url)
        # It logs a traceback for each `status` message of the protocol.
        logging.getLogger("roslibpy").addHandler(logging.NullHandler())
        self.url = url
        self._closed = Event()
        self._ros = roslibpy.Ros(url, transport="twisted")
        self._ros.factory.maxRetries = 0
        self._ros.on("close", lambda _: self._closed.set())
        try:
            self._ros.run(CONNECT_S)
        except roslibpy.core.RosTimeoutError:
            self._ros.call_later(0, self._ros.factory.stopTrying)
            raise FarmanError(f"{url}: no rosbridge answers. Start rosbridge_server, or check the address.") from None

    @property
    def lost(self) -> bool:
        return self._closed.is_set()

    def ask(self, service: str, **request: Any) -> Message | None:
        """A service's answer, or None if it fails or gives none."""
        import roslibpy

        try:
            return dict(roslibpy.Service(self._ros, service, None).call(request, timeout=ANSWER_S))
        except (roslibpy.core.RosTimeoutError, roslibpy.core.ServiceException):
            return None

    def subscribe(self, topic: str, message_type: str, receive: Callable[[Message], None]) -> None:
        # With a queue of one, a slow link drops old messages and does not fall behind.
        self._topic(topic, message_type, queue_length=1).subscribe(receive)

    def advertise(self, topic: str, message_type: str) -> Callable[[Message], None]:
        """Gives the function that publishes on the topic."""
        publisher = self._topic(topic, message_type, queue_size=1)
        publisher.advertise()
        return publisher.publish

    def close(self) -> None:
        """Returns once the bridge has answered the goodbye, and so has read all that was sent before it."""
        if not self.lost:
            self._ros.factory.on_ready(lambda connection: connection.send_close())
            self._closed.wait(ANSWER_S)

    def _topic(self, name: str, message_type: str, **options: int) -> Any:
        import roslibpy

        return roslibpy.Topic(self._ros, name, message_type, reconnect_on_close=False, **options)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0 and not parts.fragment
    except ValueError:
        sound = False
    if not sound:
        raise FarmanError(f"{url!r} is not a rosbridge address. Write it as ws://HOST:PORT; the usual port is 9090.")
