import pytest

from photos.kinds import recognise
from story.errors import PhotoError


@pytest.mark.parametrize(
    ("head", "name", "cause"),
    [
        (b"\0\0\0\x18ftypisom", "a.jpg", "video"),
        (b"RIFF\0\0\0\0AVI LIST", "a.avi", "video"),
        ((b"\0\0\0\0G@\0" + bytes(185)) * 2, "a.mts", "video"),
        (b"\0\0\0\x18ftypcrx ", "a", "RAW"),
        (b"II*\0\x10\0\0\0CR\x02\0", "a", "RAW"),
        (b"FUJIFILMCCD-RAW 0201", "a", "RAW"),
        (b"MM\0*\0\0\0\x08", "a.NEF", "RAW"),
        (b"%PDF-1.7", "a.jpg", "PDF"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "a.jpg", "not a JPEG"),
        (b"P6 1 1 255 abc", "a.png", "not a JPEG"),
        (b"BMW drivers' club, minutes", "a.bmp", "not a JPEG"),
    ],
)
def test_other_files_are_named_for_what_they_are(head, name, cause):
    with pytest.raises(PhotoError, match=cause):
        recognise(head, name)


def test_content_decides():
    assert recognise(b"\xff\xd8\xff\xe0", "a.nef") == "JPEG"
    assert recognise(b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "a.heic") == "AVIF"
    assert recognise(b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "a.avif") == "HEIC"
