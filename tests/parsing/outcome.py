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
