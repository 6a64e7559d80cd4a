"""A real SMTP server on loopback, which the site sends its mail through."""

import re
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from tests.support.ports import free_port


class Mailbox:
    def __init__(self, port):
        self.port = port
        self.messages = []
        self.is_refusing = False

    async def handle_DATA(self, server, session, envelope):
        if self.is_refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @property
    def subjects(self):
        return [message["Subject"] for message in self.messages]

    def last_text(self):
        return self.messages[-1].get_body().get_content()

    def last_link(self, containing):
        return re.search(rf"http\S*{containing}\S*", self.last_text())[0]


@pytest.fixture
def mailbox(settings):
    box = Mailbox(free_port())
    server = Controller(box, hostname="127.0.0.1", port=box.port)
    server.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = server.hostname, server.port
    yield box
    server.stop()
