"""The pages of `run` and `connectivity`, in Chromium."""

import re
from pathlib import Path

import pytest
from boxes import box_deck, controls, matrix
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

DEMO = Path(__file__).resolve().parents[2] / "examples/demo/DEMO.DATA"
ODD_NAME = "<b>&=1"


@pytest.fixture(scope="module")
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    for flag in ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=1300,1000"]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver")) as driver:
        yield driver


@pytest.fixture
def visit(chromium, cli, tmp_path):
    """Runs a command and opens its page; afterwards the console must be empty."""

    def open_page(*arguments):
        cli(*arguments, "-o", tmp_path)
        chromium.get((tmp_path / "report.html").as_uri())
        return chromium

    yield open_page
    assert chromium.get_log("browser") == []
    assert chromium.execute_script("return performance.getEntriesByType('resource')") == []


def find(scope, selector):
    return scope.find_elements(By.CSS_SELECTOR, selector)


def figure(page, title):
    (found,) = [f for f in find(page, "figure:not([hidden])") if f.text.startswith(title)]
    return found


def picture(page, scope):
    return page.execute_script("return arguments[0].toDataURL()", find(scope, "canvas")[0])


def numbers(scope):
    return [int(cell.text) for cell in find(scope, "td")]


def test_each_map_control_changes_the_picture(visit):
    page = visit("run", DEMO)
    cells = figure(page, "Saturation and pressure")
    seen = [picture(page, cells)]
    for slider in ["Date", "Slice"]:
        find(cells, f"input[name={slider}]")[0].send_keys(Keys.ARROW_LEFT)
        seen.append(picture(page, cells))
    for choice in ["Field", "View"]:
        Select(find(cells, f"select[name={choice}]")[0]).select_by_index(1)
        seen.append(picture(page, cells))
    assert len(set(seen)) == len(seen)
    assert "Pressure (bar)" in cells.text


def test_the_map_reads_out_the_cell_under_the_pointer(visit):
    page = visit("run", DEMO)
    cells = figure(page, "Saturation and pressure")
    find(cells, "input[name=Date]")[0].send_keys(Keys.HOME)
    ActionChains(page).move_to_element_with_offset(find(cells, "canvas")[0], 4, -4).perform()
    assert re.fullmatch(r"Cell \(23, 1\d, 3\): 0.2", find(cells, ".readout")[0].text)


def test_the_runs_page_draws_every_step_and_says_what_happened(visit, tmp_path):
    page = visit("run", DEMO)
    assert "By 2035-01-01 the field has produced" in find(page, "header")[0].text
    canvas = find(figure(page, "Proven bound"), "canvas")[0]
    drawn = page.execute_script("return Chart.getChart(arguments[0]).data.datasets[0].data", canvas)
    assert len(drawn) == len((tmp_path / "steps.csv").read_text().splitlines()) - 1
    assert len(find(figure(page, "Where the injected"), ".arrow")) > 5


def test_the_matrices_follow_the_date_and_the_horizon(visit, tmp_path):
    page = visit("connectivity", DEMO)

    def expected(*selection):
        return list((100 * matrix(tmp_path, *selection)).round().to_numpy().ravel())

    assert numbers(figure(page, "Pressure:")) == expected("hydraulic", -1)
    assert numbers(figure(page, "Fluid:")) == expected("tracer", -1, 1.0)
    assert figure(page, "Pressure:").rect["y"] == figure(page, "Fluid:").rect["y"]
    Select(find(page, "select[name=Date]")[0]).select_by_visible_text("2025-01-01")
    Select(find(page, "select[name=Horizon]")[0]).select_by_visible_text("steady")
    assert numbers(figure(page, "Fluid:")) == expected("steady", 0)


def test_a_table_sorts_by_the_heading_clicked(visit):
    rankings = figure(visit("connectivity", DEMO, "--dates=first"), "Do the two")
    find(rankings, "th button")[0].click()
    assert [cell.text for cell in find(rankings, "td:first-child")] == ["I4", "I3", "I2", "I1"]


def test_a_mesh_is_drawn_from_its_centres(visit, cli, tmp_path):
    cli("generate", "--suite", "line-drive", "--cells", 200, "-o", tmp_path / "case.pgr")
    page = visit("connectivity", tmp_path / "case.pgr")
    flights = figure(page, "Time of flight")
    ActionChains(page).move_to_element(find(flights, "canvas")[0]).perform()
    assert find(flights, ".readout")[0].text.startswith("Cell ")


@pytest.mark.parametrize("command", ["run", "connectivity"])
def test_a_wells_name_stays_text(visit, tmp_path, command):
    wells = {ODD_NAME: (1, 1, 1, 1), "P": (3, 2, 1, 1)}
    flood = controls({ODD_NAME: 5}, {"P": "BHP 5* 190"})
    page = visit(command, box_deck(tmp_path / "ODD.DATA", (3, 2, 1), wells, flood))
    assert ODD_NAME in find(page, "header")[0].text
    assert ODD_NAME in figure(page, "Where the injected").text
    assert ODD_NAME in figure(page, "Who supports").text
    assert find(page, "b") == []
