import shutil

import pytest

from symlink_cli.formats.html import Mark, glossary_page, paper_page

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright to drive Chromium")
expect = playwright.expect

FILLER = "Many words stand between the definition and the use.\n\n" * 90
LATEX = rf"""Here $m$ is the mass, $T$ is the period and $a$ is the top acceleration.

{FILLER}
A load of 5 kg gives \[ F = m a + \frac{{m}}{{T}} {"+ 1000" * 30} \] for every $m$."""
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=executable)


@pytest.fixture(scope="module")
def pages(paper, tmp_path_factory):
    document, glossary = paper(LATEX, m="mass", T="period", a="top acceleration")
    marks = [Mark(len(document.paragraphs) - 1, 10, 14, "5 kilograms")]
    folder = tmp_path_factory.mktemp("pages")
    (folder / "paper.html").write_text(paper_page(document, glossary, marks), encoding="utf-8")
    (folder / "glossary.html").write_text(glossary_page(glossary), encoding="utf-8")
    return folder


@pytest.fixture
def visit(browser, pages):
    """Opens a page offline. A request, a script error or a breach of the page's policy fails the test."""
    problems = []

    def visit(name, **options):
        address = (pages / f"{name}.html").as_uri()
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", problems.append)
        page.on("console", lambda message: problems.append(message.text))
        page.on(
            "request", lambda request: request.url.startswith((address, "data:")) or problems.append(request)
        )
        page.goto(address)
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert problems == []


def test_hover_explains_and_a_click_goes_to_the_definition(visit):
    page = visit("paper")
    use = page.locator(".display [tabindex]").first
    use.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("mass")
    use.click()
    expect(page.locator("#p0 .current")).to_be_in_viewport()
    expect(page.locator(".lit")).to_have_text(["m"] * 4)
    page.get_by_role("button", name="Back").click()
    expect(use).to_be_in_viewport()
    page.locator("mark").hover()
    expect(page.get_by_role("tooltip")).to_have_text("5 kilograms")


def test_the_keyboard_does_the_same(visit):
    page = visit("paper")
    page.locator("#p0 [data-m]").first.focus()
    page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("period")
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    expect(page.locator(".display .current")).to_be_focused()
    expect(page.locator("#position")).to_have_text("2 of 2")
    page.keyboard.press("Escape")
    expect(page.locator(".lit")).to_have_count(0)
    page.keyboard.type("/top")
    expect(page.locator(".entry:visible .description")).to_have_text(["top acceleration"])


def test_on_a_phone_a_tap_explains_before_it_goes_anywhere(visit):
    page = visit("paper", **PHONE)
    page.locator(".display [tabindex]").first.tap()
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    expect(page.locator(".lit")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Go to definition").tap()
    expect(page.locator("#p0 .current")).to_be_in_viewport()
    page.get_by_role("button", name="Glossary").tap()
    page.get_by_role("link", name="period").tap()
    expect(page.locator(".current")).to_have_text("T")
    expect(page.locator("aside")).to_be_hidden()


def test_the_glossary_is_searched_and_sorted(visit):
    page = visit("glossary")
    shown = page.locator("tbody tr:visible .description")
    page.get_by_role("button", name="Symbol").click()
    expect(shown).to_have_text(["top acceleration", "mass", "period"])
    page.get_by_role("button", name="Symbol").click()
    expect(shown).to_have_text(["period", "mass", "top acceleration"])
    page.get_by_role("button", name="Uses").click()
    expect(shown.first).to_have_text("mass")
    page.get_by_role("searchbox").fill("T")
    expect(shown).to_have_text(["period"])
    page.get_by_role("searchbox").fill("Accel top")
    expect(shown).to_have_text(["top acceleration"])


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit("glossary", color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(23, 25, 29)")
    page.get_by_role("button", name="light and dark").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 254, 251)")
