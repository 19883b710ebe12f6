"""Requests made up from the OpenAPI document: none gives a 500, and each reply is as the document says."""

import pytest
import schemathesis
from hypothesis import given, settings

import farman
from farman.serve.access import Access
from farman.serve.app import App
from farman.serve.service import Service


@pytest.fixture(scope="module")
def document():
    app = App(Service(farman.load("robot-es"), "robot-es"), Access(anyone=True))
    return schemathesis.openapi.from_asgi("/openapi.json", app)


def test_made_up_requests(document):
    operations = [found.ok() for found in document.get_all_operations()]
    assert len(operations) == 8
    for operation in operations:
        for mode in (
            schemathesis.GenerationMode if operation.method == "post" else [schemathesis.GenerationMode.POSITIVE]
        ):

            @given(operation.as_strategy(generation_mode=mode))
            @settings(max_examples=30)
            def check(case):
                case.call_and_validate()

            check()
