import pytest

from app.importers.source import Options, read


@pytest.fixture
def load(tmp_path):
    """Saves text or bytes under a name, and reads it back with the given options."""

    def load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read(str(path), Options(**options)))

    return load
