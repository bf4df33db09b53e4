"""What a machine makes of some deltas, in a form that can be compared across chunkings."""

from stream_struct import StreamStructError


def outcome(machine, deltas):
    """Return the final value's `repr`, or every detail of the error but the text so far."""
    try:
        for delta in deltas:
            machine.feed(delta)
        return repr(machine.close())
    except StreamStructError as error:
        return type(error), str(error), repr(vars(error) | {"text": None})


def mended(machine, deltas):
    """Return the outcome and the repairs."""
    return outcome(machine, deltas), list(machine.repairs)


def prefix_outcome(read, document):
    """Return what a document shows once `read` has given it a prefix, or its error."""
    try:
        read()
        if document.error is not None:
            raise document.error
    except StreamStructError as error:
        return type(error), str(error), repr(vars(error))
    return document.has_value, repr(document.frame()), document.repairs
