import pytest

from pagebinder.exchange import progress


@pytest.fixture
def follower(tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_file", None)
    progress.keep_in(tmp_path)
    return progress.Follower()


def test_the_pages_of_all_chunks_are_added_up(follower):
    progress.tell("choosing the cuts")
    assert follower.read() == (0, "choosing the cuts")
    progress.chunk_has("a", 10, is_finished=True)
    progress.chunk_has("b", 20)
    progress.window_has(7)
    assert follower.read() == (37, None)
    progress.chunk_has("b", 25, is_finished=True)
    # The margin layer is no chunk's window.
    progress.window_has(99)
    assert follower.read() == (35, None)


def test_a_line_counts_once_it_is_whole(follower, tmp_path):
    with (tmp_path / "progress").open("ab", buffering=0) as file:
        file.write(b'{"a": 1')
        assert follower.read() == (0, None)
        file.write(b"2}\n")
        assert follower.read() == (12, None)
