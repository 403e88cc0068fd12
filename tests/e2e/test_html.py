"""The HTML page, in Chromium."""

import os
import shutil

import pytest
from sample_report import HOSTILE, sample_report

webdriver = pytest.importorskip("selenium.webdriver")
pytestmark = pytest.mark.skipif(not shutil.which("chromedriver"), reason="chromedriver is not installed")


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync"]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:  # Chromium does not start as root otherwise
        options.add_argument("--no-sandbox")
    service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as chromium:
        yield chromium


@pytest.fixture
def open_page(browser, machine, tmp_path):
    def open_it(text="Second", width=1280, scheme="light"):
        page = tmp_path / "report.html"
        machine.run("show", "-", "-o", page, input=sample_report(text))
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        browser.get(page.as_uri())
        return browser

    return open_it


def find(page, selector):
    return page.find_elements("css selector", selector)


def shown_properties(page):
    return [name.text for name in find(page, "#properties td small") if name.is_displayed()]


def test_the_page_opens_on_verdicts_then_open_findings_then_bars(open_page):
    page = open_page()
    assert "Ordinary programs can meet faults" in find(page, "main > section")[1].text
    whole, sliver = ([part.rect["width"] for part in (bar, find(bar, "i")[0])] for bar in find(page, ".bar"))
    assert whole[0] == whole[1] == sliver[0] > 100 and sliver[1] < 1
    errors = find(page, "aside.error")
    assert errors and all("To do:" in each.text for each in errors)
    assert errors[-1].rect["y"] < find(page, ".bar")[0].rect["y"]


def test_the_filter_finds_names_and_folded_values(open_page):
    page = open_page()
    box = find(page, "input[type=search]")[0]
    box.send_keys("LOCAL_mem")
    assert shown_properties(page) == ["CL_DEVICE_LOCAL_MEM_SIZE"]
    box.clear()
    box.send_keys("khr_last")
    assert shown_properties(page) == ["CL_DEVICE_EXTENSIONS"]
    assert "cl_khr_last" in find(page, "#properties")[0].text


def test_only_differences(open_page):
    page = open_page()
    find(page, "input[type=checkbox]")[0].click()
    assert set(shown_properties(page)) == {"CL_DEVICE_LOCAL_MEM_SIZE", "CL_DRIVER_VERSION", "Second"}


def test_a_hostile_name_stays_text_and_nothing_is_loaded(open_page):
    page = open_page(HOSTILE)
    assert '\\x1b[31m<script>document.title="x"</script>' in find(page, "h2")[1].text
    assert len(find(page, "script")) == 1 and find(page, "[src], link") == []
    assert page.title == "OpenCL report: First and 1 more"
    assert page.get_log("browser") == []


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_is_never_wider_than_the_window(open_page, width):
    page = open_page("long" * 100, width=width)
    assert page.execute_script("return document.documentElement.scrollWidth") <= width


def test_light_and_dark(open_page):
    def brightness(scheme, colour):
        value = find(open_page(scheme=scheme), "body")[0].value_of_css_property(colour)
        return int(value.split("(")[1].split(",")[0])

    assert brightness("light", "background-color") > 200 > 50 > brightness("light", "color")
    assert brightness("dark", "color") > 200 > 50 > brightness("dark", "background-color")
