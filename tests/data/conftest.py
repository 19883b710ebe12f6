import json

import pytest

import farman


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or a JSON value, and give the path. The default name tells nothing of the format."""

    def save(content, name="data"):
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def rows():
    """Read files, and give each row as (text, intent, "words=label", ...)."""

    def read(*paths, **options):
        return [
            (
                row.text,
                row.intent,
                *(f"{row.text[s.start : s.end]}={s.label}" + f"@{s.role}" * bool(s.role) for s in row.slots),
            )
            for row in farman.read(*paths, **options)
        ]

    return read


@pytest.fixture
def refusal():
    """The message with which reading fails."""

    def read(*paths, **options):
        with pytest.raises(farman.FarmanError) as refused:
            farman.read(*paths, **options)
        return str(refused.value)

    return read
