import pytest
from PIL.PngImagePlugin import PngInfo


def xmp(attributes="", elements=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:p="http://ns.adobe.com/photoshop/1.0/" '
        f"{attributes}>{elements}</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def segment(marker, data):
    return bytes([0xFF, marker]) + (len(data) + 2).to_bytes(2) + data


@pytest.mark.parametrize("format", ["JPEG", "WEBP", "HEIF", "AVIF", "PNG", "TIFF"])
def test_xmp_in_every_container(read_one, picture, format):
    packet = xmp(
        'e:GPSLatitude="51,30.04N" e:GPSLongitude="0,7.47W"', "<p:DateCreated>2020-02-03T04:05Z</p:DateCreated>"
    )
    text = PngInfo()
    text.add_itxt("XML:com.adobe.xmp", packet.decode())
    photo, _ = read_one(picture(0, format, xmp=packet, pnginfo=text, tiffinfo={700: packet}))
    assert (photo.taken.isoformat(), photo.place) == ("2020-02-03T04:05:00+00:00", "London")


def test_dates_of_other_files_in_xmp_are_not_this_photos(read_one, picture):
    layers = '<p:Layers><rdf:Bag><rdf:li><rdf:Description p:DateCreated="2020-02-03"/></rdf:li></rdf:Bag></p:Layers>'
    assert read_one(picture(xmp=xmp(elements=layers)))[0].taken is None


def test_iptc(read_one, picture):
    record = b"\x1c\x02\x37\0\x0820200203\x1c\x02\x3c\0\x0b040506-0330"
    photoshop = b"Photoshop 3.0\x008BIM\x04\x04\0\0" + len(record).to_bytes(4) + record + b"\0"
    photo, _ = read_one(picture(extra=segment(0xED, photoshop)))
    assert photo.taken.isoformat() == "2020-02-03T04:05:06-03:30"


def test_picture_info_of_early_cameras(read_one, picture):
    photo, _ = read_one(picture(extra=segment(0xEC, b"[picture info]\r\nTimeDate=900000000\r\n")))
    assert photo.taken.isoformat() == "1998-07-09T16:00:00"


def test_png_creation_time(read_one, picture):
    text = PngInfo()
    text.add_text("Creation Time", "Mon, 03 Feb 2020 04:05:06 +0100")
    assert read_one(picture(0, "PNG", pnginfo=text))[0].taken.isoformat() == "2020-02-03T04:05:06+01:00"
