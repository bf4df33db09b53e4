from playwright.sync_api import expect

from stream_struct.files.bundled import load_bundled
from stream_struct.files.run_folder import RunFolder
from tests.browser.driving import field, running_app


def test_a_reload_shows_the_turns_that_were_saved_meanwhile(visit, tmp_path):
    folder = RunFolder(tmp_path)
    folder.save(2, load_bundled("growth"))  # the first request is still under way
    with running_app(str(tmp_path)) as url:
        page = visit(url)
        expect(field(page, "/rating")).to_be_attached()
        folder.save(1, load_bundled("invoice"))
        page.reload()
        expect(page.get_by_text("This holds 2 streams")).to_be_visible()
        expect(field(page, "/customer")).to_be_attached()
