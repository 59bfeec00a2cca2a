"""Playwright helpers for the editor's browser tests."""


def get_screen_point(page, row, column):
    """Return the screen x and y of a point that is given in cells from the board's top left."""
    script = """([x, y]) => new DOMPoint(32 * x, 32 * y)
        .matrixTransform(document.querySelector("#overlay").getScreenCTM()).toJSON()"""
    point = page.evaluate(script, [column, row])
    return point["x"], point["y"]


def drag_mouse(page, start, *waypoints):
    page.mouse.move(*get_screen_point(page, *start))
    page.mouse.down()
    for waypoint in waypoints:
        page.mouse.move(*get_screen_point(page, *waypoint), steps=3)
    page.mouse.up()


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def wait_for_text(page, selector, text):
    page.locator(selector).filter(has_text=text).wait_for()


def wait_for_verdict(page):
    page.locator("#verdict:not([data-verdict=working])").wait_for()
    return page.get_attribute("#verdict", "data-verdict")


def download_file(page, button_name):
    """Click `button_name` in the download menu, and return the path of the downloaded file."""
    click_button(page, "Download")
    with page.expect_download() as download_info:
        page.get_by_role("button", name=button_name).click()
    return download_info.value.path()


def resize_board(page, width, height):
    page.fill("#width", str(width))
    page.fill("#height", str(height))
    click_button(page, "Resize")
    wait_for_verdict(page)
