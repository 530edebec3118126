"""What a turn's model calls cost."""

from collections.abc import Sequence
from time import perf_counter

from backends.base import Reply, Verdict
from store.pace import Pace
from story.errors import LimitError
from story.turn import Usage


class CeilingError(LimitError):
    """The turn has used all the paid tokens that it may. It has not failed, and can be continued."""


class Meter:
    def __init__(self, ceiling: int) -> None:
        self._start = perf_counter()
        self._usage = Usage()
        self._paid_tokens = 0
        self.ceiling = ceiling
        """Tokens at paid endpoints."""
        self.pace: Pace | None = None
        """What earlier turns took."""

    def leave_out(self, seconds: float) -> None:
        self._start += seconds

    def check_ceiling(self) -> None:
        """For before a paid call. After one, stopping would throw away what has been paid for."""
        if self._paid_tokens >= self.ceiling:
            raise CeilingError(
                f"I stopped, because this turn has used {self._paid_tokens:,} paid tokens and its ceiling is"
                f' {self.ceiling:,}. What was finished is kept: say "continue" for the rest.'
            )

    def count(self, results: Sequence[Reply | Verdict], paid: bool = False, after: int | None = None) -> None:
        """`after` is the round trips that were over when the batch began. Batches side by side make one."""
        trips = (self._usage.round_trips if after is None else after) + bool(results)
        if paid:
            self._paid_tokens += sum(result.tokens_in + result.tokens_out for result in results)
        self._usage = self._usage.but(
            calls=self._usage.calls + len(results),
            round_trips=max(self._usage.round_trips, trips),
            tokens_in=self._usage.tokens_in + sum(result.tokens_in for result in results),
            tokens_out=self._usage.tokens_out + sum(result.tokens_out for result in results),
        )

    def count_picture(self) -> None:
        self._usage = self._usage.but(pictures=self._usage.pictures + 1)

    def words_appeared(self) -> None:
        if self._usage.first_words_seconds is None:
            self._usage = self._usage.but(first_words_seconds=self.usage().seconds)

    def usage(self) -> Usage:
        return self._usage.but(seconds=round(perf_counter() - self._start, 2))
