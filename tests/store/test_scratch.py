from store.scratch import Scratch


def test_a_start_clears_what_a_crash_left_and_spares_a_running_chat(tmp_path):
    crashed = tmp_path / "scratch" / "crashed"
    crashed.mkdir(parents=True)
    (crashed / "upload").write_bytes(b"photo")
    with Scratch(tmp_path) as first:
        (first.folder / "upload").write_bytes(b"photo")
        with Scratch(tmp_path):
            assert not crashed.exists()
        assert (first.folder / "upload").exists()
    assert list((tmp_path / "scratch").iterdir()) == []
