"""The page, in headless Chromium."""

import shlex
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
OFFLINE += ["--disable-component-update", "--disable-sync"]
HOSTILE = "<img src=x onerror=alert(1)> it's $(true)"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=OFFLINE) as started:
        yield started


@pytest.fixture(scope="module")
def robot_url(serving):
    with serving("robot-es") as server:
        yield server.url


@pytest.fixture(scope="module")
def travel_url(serving, model_file):
    examples = model_file.with_name("examples.txt")
    examples.write_text(f"book a flight from NYC to Oslo\n{HOSTILE}\n")
    with serving(model_file, "--examples", examples, token="s3+cret") as server:
        yield server.url


@pytest.fixture
def page(browser):
    """A page that may neither fail in a script, nor break its own policy, nor ask another host for anything."""
    faults = []
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request))
        yield page
    assert faults == []


def drawing(page):
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_typing_shows_the_intent_slots_and_values_and_drives_the_robot(page, robot_url):
    page.goto(robot_url)
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("🤖👩‍👩‍👧 avanza dos metros")
    expect(page.locator("mark")).to_have_text(["dos metros"])
    expect(page.locator(".value")).to_have_text(["2 m"])
    expect(page.locator("#intent")).to_have_text("forward")
    expect(page.locator("#steps li")).to_have_text(["Forward 2 m at 0.2 m/s"])
    first, second = (bar.bounding_box()["width"] for bar in page.locator(".bar i").all()[:2])
    assert first > 10 * second
    driven = drawing(page)

    page.fill("#text", "no avances dos metros")
    reason = page.request.post(f"{robot_url}/plan", data={"text": "no avances dos metros"}).json()["refused"]
    expect(page.locator("#refusal")).to_be_visible()
    expect(page.locator("#refusal")).to_contain_text(reason)
    assert drawing(page) != driven


def test_each_command_of_a_chain_is_shown_with_its_own_slots(page, robot_url):
    page.goto(robot_url)
    page.fill("#text", "retrocede un metro y gira treinta grados")
    expect(page.locator("#intent")).to_have_text("backward → turn")
    expect(page.locator(".value")).to_have_text(["1 m", "0.524 rad (30°)"])
    expect(page.locator("#steps li")).to_have_text(["Back 1 m at 0.2 m/s", "Turn left 30°"])


def test_the_robot_is_animated(page, robot_url):
    page.emulate_media(reduced_motion="no-preference")
    page.goto(robot_url)
    expect(page.locator("canvas")).to_have_attribute("aria-busy", "true")
    expect(page.locator("canvas")).to_have_attribute("aria-busy", "false")


def test_the_keyboard_reaches_everything(page, robot_url):
    page.goto(robot_url)
    text, examples = page.locator("#text"), page.locator("#examples button")
    expect(text).to_be_focused()
    offered = examples.all_text_contents()
    for keys, shown in [(["ArrowDown"], offered[1]), (["ArrowUp", "ArrowUp"], offered[-1]), (["Escape"], "")]:
        for key in keys:
            page.keyboard.press(key)
        expect(text).to_have_value(shown)
    page.keyboard.type("alto ya\n")
    expect(examples).to_have_text([*offered, "alto ya"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(text).to_have_value(offered[0])


def test_right_to_left_on_a_dark_phone(page, robot_url):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(robot_url)
    ink = page.locator("body").evaluate("body => getComputedStyle(body).color")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("color", ink)
    page.fill("#text", "دو متر برو جلو " + "و" * 300)
    expect(page.locator("#sentences p").first).to_have_css("direction", "rtl")
    expect(page.locator("#text")).to_have_css("direction", "rtl")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_text_past_the_limit_is_explained(page, robot_url):
    page.goto(robot_url)
    page.fill("#text", "a" * 5001)
    expect(page.locator("#error")).to_contain_text("5000 characters")
    expect(page.locator("#intent")).to_be_hidden()


def test_it_asks_for_the_token(page, travel_url):
    page.goto(travel_url)
    page.fill("#token", "wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#error")).to_contain_text("not this server's token")
    page.fill("#token", "s3+cret")
    page.keyboard.press("Enter")
    expect(page.locator(".label")).to_have_text(["city (origin)", "city (destination)"])
    expect(page.locator(".value")).to_have_text(["New York", ""])
    expect(page.locator("#robot-card")).to_be_hidden()


def test_text_stays_text_and_the_token_leaves_the_address(page, travel_url):
    page.goto(f"{travel_url}/?token=s3+cret")
    page.get_by_role("button", name=HOSTILE).click()
    expect(page.locator("#reply")).to_contain_text(HOSTILE)
    expect(page.locator("main img")).to_have_count(0)
    assert shlex.split(page.locator("#command").text_content())[-1] == f'{{"text":"{HOSTILE}"}}'
    assert "cret" not in page.url + page.content()
