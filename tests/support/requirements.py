import os

import pytest


def missing(reason):
    """Skip where something that a test needs is absent. In CI nothing may be absent."""
    if os.environ.get("CI"):
        pytest.fail(f"CI must provide this: {reason}")
    pytest.skip(reason)
