import time

PATIENCE = 30


def eventually(check, *, seconds=PATIENCE):
    """The first truthy value that `check` returns."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while not (value := check()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s; last value: {value!r}"
        time.sleep(pause)
        pause = min(pause * 2, 0.03)
    return value
