import pytest
from PIL.TiffImagePlugin import IFDRational

from photos.position import position_of


def gps(latitude, longitude, **more):
    return {"exif:GPSLatitude": latitude, "exif:GPSLongitude": longitude} | {f"exif:{k}": v for k, v in more.items()}


@pytest.mark.parametrize(
    ("tags", "position"),
    [
        (gps((10, 30, 36), (20, 15, 0), GPSLatitudeRef="S", GPSLongitudeRef="W"), (-10.51, -20.25)),
        (gps(51.5, 0.0), (51.5, 0)),
        ({"xmp:GPSLatitude": "10,30,36S", "xmp:GPSLongitude": "-20.25"}, (-10.51, -20.25)),
        (gps((0, 0, 0), (0, 0, 0)), None),
        (gps((IFDRational(0, 0),) * 3, (IFDRational(0, 0),) * 3), None),
        (gps((91, 0, 0), (1, 0, 0)), None),
        (gps((10, 0, 0), None), None),
        (gps("", b""), None),
        (gps((10, 0, 0), (20, 0, 0), GPSStatus="V"), None),
    ],
)
def test_position(tags, position):
    assert position_of(tags) == position
