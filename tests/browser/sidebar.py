"""Work the app's sidebar as a visitor would."""


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()


def upload(page, name, content, key="upload"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator(f".st-key-{key} input[type=file]").set_input_files(file)
