"""The errors that a user can mend. Each message gives the place, the cause and the remedy."""


class PolysemeError(Exception):
    """The base of every error that Polyseme raises on purpose."""


class InputError(PolysemeError):
    """A file, a record or a setting cannot be used as it is."""


class ModelError(PolysemeError):
    """A model is missing, damaged, too new, or lacks what a method needs."""


class ResourceError(PolysemeError):
    """A download or a cluster cannot be reached."""
