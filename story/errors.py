"""Failures whose message is written for the user."""


class TalewrightError(Exception):
    """The message names the cause and can be shown as it is."""


class PhotoError(TalewrightError):
    """One file cannot be read as a photo."""


class LimitError(TalewrightError):
    """A stated limit was passed."""


class ModelError(TalewrightError):
    """A model could not be fetched, loaded or reached, or gave no usable answer."""


class UnansweredError(ModelError):
    """A model declined, or said something else. `picture` is the key of the one that it was shown, if any."""

    def __init__(self, message: str, picture: str = "") -> None:
        super().__init__(message)
        self.picture = picture


class StoreError(TalewrightError):
    """The data folder or something asked of it is not as expected."""


class NotFoundError(StoreError):
    """No such conversation, turn or photo, or it is somebody else's."""


class NewerError(StoreError):
    """A later version of Talewright wrote the data folder."""


class BusyError(StoreError):
    """Another turn is running in this conversation."""


class RequestError(TalewrightError):
    """What was asked cannot be done as it stands. The turn has not failed: this is its reply."""
