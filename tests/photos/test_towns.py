import pytest

from photos import towns
from photos.towns import town_at


@pytest.mark.parametrize(
    ("position", "name", "country"),
    [
        ((51.5007, -0.1246), "London", "United Kingdom"),
        ((-33.8568, 151.2153), "Sydney", "Australia"),
        ((48.8584, 2.2945), "Paris", "France"),
        ((48.8049, 2.1204), "Versailles", "France"),
        ((40.67, -73.97), "New York City", "United States"),
        ((40.72, -74.07), "Jersey City", "United States"),
        ((41.9022, 12.4539), "Vatican City", "Vatican"),
        ((22.293, 114.169), "Hong Kong", "Hong Kong"),
        ((47.562, 13.649), "Hallstatt", "Austria"),
        ((-23.55, -46.634), "São Paulo", "Brazil"),
    ],
)
def test_the_name_people_would_use(position, name, country):
    town = town_at(*position)
    assert (town.name, town.country) == (name, country)
    assert 0 <= town.km < 8


@pytest.mark.parametrize("position", [(30, -40), (24, 12), (90, 0), (-90, 180)])
def test_no_town_in_open_country(position):
    assert town_at(*position) is None


def test_the_quick_reader_misses_no_record_of_the_library():
    data = towns._DATA.read_bytes()
    records = towns._RECORD.findall(data)
    assert len(records) == data.count(b'"geonameid"') > 100_000
    for degree in "43", "0", "-0":
        assert len(towns._along(degree)) == sum(record[1].partition(b".")[0] == degree.encode() for record in records)
    assert all(b"." in record[1] and b"e" not in record[1] for record in records)
    widest = towns._radius(max(int(record[4]) for record in records))
    assert widest + towns.NEAR_KM < towns._distance((0, 0), (towns._REACH_DEGREES, 0))
