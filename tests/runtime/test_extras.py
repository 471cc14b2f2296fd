import shlex
import sys

import pytest

from app.errors import Unavailable
from app.runtime.extras import needing_extra


def test_missing_library_names_a_command_for_this_environment():
    with pytest.raises(Unavailable, match="Mining text") as raised, needing_extra("Mining text"):
        raise ModuleNotFoundError
    command = shlex.split(str(raised.value).partition("Run: ")[2])
    assert sys.executable in command
    libraries = [word.partition(">=")[0] for word in command[-3:]]
    assert libraries == ["pywavelets", "scikit-image", "textblob"]
