"""Look at a page of a PDF."""


def brightest_edge(page):
    """Return the lightest grey, from 0 to 255, of the pixels around a page that pdfium opened."""
    picture = page.render().to_pil().convert("L")
    picture.paste(0, (1, 1, picture.width - 1, picture.height - 1))
    return picture.getextrema()[1]
