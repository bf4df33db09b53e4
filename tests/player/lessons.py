"""What the tests of tours share."""


def words_of(markup):
    """Return the text of a lesson's markup, without its elements."""
    return "".join(node if isinstance(node, str) else words_of(node["children"]) for node in markup)
