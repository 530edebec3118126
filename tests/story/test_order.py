from datetime import datetime, timedelta, timezone

from hypothesis import given, settings
from hypothesis import strategies as st

from story.order import in_story_order, with_new
from story.photo import Photo


def photo(name, taken=None, **fields):
    return Photo(id=name, name=name, width=1, height=1, taken=taken and f"2024-05-{taken}", **fields)


def names(photos):
    return "".join(photo.name for photo in photos)


def test_offsets_are_respected():
    assert names(in_story_order([photo("b", "01T16:00-04:00"), photo("a", "02T07:00+12:00")])) == "ab"


def test_a_camera_without_offsets_follows_the_local_clock_across_zones():
    phone = [photo("a", "01T10:00+09:00"), photo("c", "01T12:00+09:00")]
    phone += [photo("d", "05T10:00-07:00"), photo("f", "05T12:00-07:00")]
    assert names(in_story_order([photo("e", "05T11:00"), photo("b", "01T11:00"), *phone])) == "abcdef"


def test_an_offset_implied_by_gps_counts():
    photos = [photo("b", "01T09:00", utc_offset_minutes=-300), photo("a", "01T12:00", utc_offset_minutes=60)]
    assert names(in_story_order(photos)) == "ab"


def test_a_gps_clock_is_not_mistaken_for_the_local_zone():
    gps = photo("b", "01T02:00Z", taken_from="gps", longitude=139.7)
    assert names(in_story_order([photo("c", "01T12:00"), gps, photo("a", "01T10:00")])) == "abc"
    assert names(in_story_order([photo("c", "01T12:00"), gps, photo("a", "01T10:00+09:00")])) == "abc"


def test_undated_photos_stay_after_the_one_they_were_given_after():
    photos = [photo("a"), photo("d", "02T10:00"), photo("e"), photo("f"), photo("b", "01T10:00"), photo("c")]
    assert names(in_story_order(photos)) == "abcdef"


def test_a_photo_with_only_a_day_keeps_its_place_within_that_day():
    photos = [photo("c", "02T15:00"), photo("d", "02T00:00", day_only=True), photo("b", "02T09:00")]
    assert names(in_story_order([*photos, photo("a", "01T00:00", day_only=True)])) == "abcd"


def test_new_photos_slot_in_without_parting_a_photo_from_its_undated_follower():
    existing = [photo("a"), photo("c", "01T10:00"), photo("d"), photo("g", "01T14:00")]
    new = [photo("h"), photo("i", "01T15:00"), photo("e", "01T12:00"), photo("f"), photo("b", "01T08:00"), existing[1]]
    assert names(with_new(existing, new)) == "abcdefghi"


def test_one_moved_photo_does_not_mislead_new_ones():
    existing = [photo("z", "09T10:00"), photo("a", "01T10:00"), photo("b", "02T10:00"), photo("d", "04T10:00")]
    assert names(with_new(existing, [photo("c", "03T10:00")])) == "zabcd"


zones = st.integers(-12, 14).map(lambda hours: timezone(timedelta(hours=hours)))
times = st.datetimes(datetime(2024, 5, 1), datetime(2024, 5, 3), timezones=st.none() | zones)


def albums(times):
    return st.lists(times, max_size=10).map(lambda all: [photo(str(n)).but(taken=t) for n, t in enumerate(all)])


@settings(derandomize=True, deadline=None)
@given(albums(st.none() | times | st.sampled_from([datetime.min, datetime.max])), st.integers(0, 10))
def test_nothing_is_lost_and_arranged_photos_never_move(photos, split):
    ordered = in_story_order(photos)
    assert sorted(ordered, key=photos.index) == photos
    assert in_story_order(ordered) == ordered == with_new([], photos)
    merged = with_new(photos[:split], photos[split:])
    assert sorted(merged, key=photos.index) == photos
    assert [photo for photo in merged if photo in photos[:split]] == photos[:split]


@settings(derandomize=True, deadline=None)
@given(albums(st.datetimes(datetime(2024, 5, 1), datetime(2024, 5, 3), timezones=zones)), st.integers(0, 10))
def test_two_batches_end_in_time_order_like_one(photos, split):
    by_time = tuple(sorted(photos, key=lambda photo: photo.taken))
    assert with_new(in_story_order(photos[:split]), photos[split:]) == in_story_order(photos) == by_time
