#!/usr/bin/python3
"""Takes a sitting in headless Chromium, at the size of a phone. Every server is its own, on loopback.

Usage: browser.py TAILOR_CLI FOLDER_FOR_SCREENSHOTS
"""

import contextlib
import json
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any, Callable, Iterator

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

CLI, SHOTS = (Path(argument).resolve() for argument in sys.argv[1:3])
NAME = "Zoë <b>O'Neil</b>"
FIGURE = """<svg xmlns="http://www.w3.org/2000/svg" width="240" height="130" font-family="sans-serif" font-size="18">
<path d="M40 100h160L40 20z" fill="#cde" stroke="#000" stroke-width="2"/><text x="18" y="68">3</text>
<text x="110" y="122">4</text></svg>"""
# Every right choice begins with a 5.
QUESTIONS = f"""item,question,A,B,C,D,key
Q1,"How long is the **third** side?
![A right triangle with legs of 3 and 4](triangle.svg)",5,6,7,12,A
Q2,What is 7 × 8?,54 + 2,48,63,64,A
Q3,"<script>document.title='taken'</script> has how many letters in `title`?",5,<img src=x onerror=alert(1)>,6,7,A
Q4,"A train leaves at noon and covers 150 km in three hours. How fast does it go, on average?",\
"50 km an hour, which is about 14 metres a second",45 km an hour,30 km an hour,{"9" * 60},A
Q5,What is half of 110?,55,60,65,45,A
Q6,What is 10% of 50?,5,10,15,25,A
"""


class Sitting:
    """A server in a folder of its own."""

    def __init__(self, folder: Path, *options: str) -> None:
        self.folder = folder
        self.options = options
        (folder / "triangle.svg").write_text(FIGURE, encoding="utf-8")
        (folder / "Mathematics.csv").write_text(QUESTIONS, encoding="utf-8")
        self.start()

    def start(self) -> None:
        command = [str(CLI), "serve", "Mathematics.csv", "--json", "--length", "6", "--precision", "0.01", *self.options]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout is not None
        with self.process.stdout:
            line = json.loads(self.process.stdout.readline())
        self.url: str = line["url"]
        self.code: str = line["code"]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def run(self, command: str, *options: str) -> Any:
        return json.loads(subprocess.check_output([str(CLI), command, "Mathematics.sitting", "--json", *options],
                                                  cwd=self.folder, stderr=subprocess.DEVNULL))


class Phone:
    def __init__(self) -> None:
        options: Any = webdriver.ChromeOptions()
        for argument in ["--headless", "--disable-background-networking", "--disable-dev-shm-usage", "--no-proxy-server",
                         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] + ["--no-sandbox"] * (os.getuid() == 0):
            options.add_argument(argument)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver: Any = webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)
        self.resize(390, 760)

    def resize(self, width: int, height: int) -> None:
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1.5, "mobile": width < 640}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def prefer(self, language: str, scheme: str) -> None:
        self.driver.execute_cdp_cmd("Emulation.setUserAgentOverride", {"userAgent": "Phone", "acceptLanguage": language})
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def find(self, selector: str) -> Any:
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def wait_for(self, selector: str, words: str) -> None:
        WebDriverWait(self.driver, 60, 0.05).until(lambda _: words in self.find(selector).text, f"no “{words}” in {selector}")

    def press(self, *keys: str) -> None:
        self.driver.switch_to.active_element.send_keys(*keys)

    def choices(self) -> list[str]:
        return [choice.text for choice in self.driver.find_elements(By.CSS_SELECTOR, ".choice .prose")]

    def find_right(self) -> int:
        return [text.startswith("5") for text in self.choices()].index(True)

    def tap_right(self) -> None:
        self.find(f".choice:nth-child({self.find_right() + 1})").click()

    def look(self, name: str) -> None:
        """Saves a screenshot, and checks that nothing sticks out and that a screen reader has a name for every control."""
        self.driver.save_screenshot(str(SHOTS / f"{name}.png"))
        assert self.driver.execute_script("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        for node in self.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]:
            if not node["ignored"] and node["role"]["value"] in {"button", "combobox", "image", "radio", "radiogroup", "textbox"}:
                assert node["name"]["value"], f"{name}: a {node['role']['value']} has no name"

    def check_isolation(self, url: str) -> None:
        fetched = self.driver.execute_script("return performance.getEntriesByType('resource').map(entry => entry.name)")
        assert fetched and all(address.startswith(url) for address in fetched), fetched
        faults = [entry for entry in self.driver.get_log("browser") if entry["source"] in {"javascript", "security"}]
        assert not faults, faults


@contextlib.contextmanager
def serving(*options: str) -> Iterator[Sitting]:
    with tempfile.TemporaryDirectory() as folder:
        sitting = Sitting(Path(folder), *options)
        try:
            yield sitting
        finally:
            sitting.kill()


def test_by_touch(phone: Phone) -> None:
    """With a wrong code, a reload halfway, a pause, and a server that is killed under an answer."""
    phone.prefer("en-GB", "light")
    with serving("--time-limit", "20") as sitting:
        phone.driver.get(sitting.url)
        phone.find("#name").send_keys(NAME)
        phone.find("#code").send_keys("WRONG")
        phone.find("#start").click()
        phone.wait_for("#join-problem", "not right")
        phone.look("join")
        phone.find("#code").clear()
        phone.find("#code").send_keys(sitting.code.lower(), Keys.ENTER)

        for number in range(1, 7):
            phone.wait_for("#number", f"Question {number} of")
            shown = (phone.find("#text").text, phone.choices())
            if number == 3:
                phone.driver.refresh()
            if number == 4:
                sitting.run("proctor", "--pause")
                phone.wait_for("#notice-heading", "paused")
                phone.look("paused")
                sitting.run("proctor", "--resume")
            phone.wait_for("#number", f"Question {number} of")
            assert shown == (phone.find("#text").text, phone.choices())

            phone.tap_right()
            phone.look(f"question-{number}")
            if number == 5:
                sitting.kill()
            phone.find("#send").click()
            if number == 5:
                phone.wait_for("#banner", "your answer will be sent")
                phone.look("offline")
                sitting.start()

        phone.wait_for("#notice-heading", "You have finished")
        phone.look("finished")
        assert phone.find("#examinee").text == NAME and phone.driver.title == "Mathematics"
        phone.check_isolation(sitting.url)
        [person] = sitting.run("results")["persons"]
        assert (person["name"], person["asked"], person["score"]) == (NAME, 6, 1), person


def test_by_keyboard(phone: Phone) -> None:
    """In German and the dark style, from the QR code's address, with a readmission and the teacher's end."""
    phone.prefer("fr,de-AT,en", "dark")
    with serving() as sitting:
        phone.driver.get(f"{sitting.url}#{sitting.code}")
        phone.wait_for("#join-heading", "Am Test teilnehmen")
        phone.look("german-join")
        phone.press(Keys.TAB)
        phone.press("Jürgen", Keys.ENTER)

        for number in range(1, 4):
            phone.wait_for("#number", f"Frage {number} von")
            assert phone.driver.switch_to.active_element == phone.find("#number")
            if number == 1:
                phone.press("abcd"[phone.find_right()])
            else:
                for key in [Keys.TAB, Keys.SPACE] + [Keys.DOWN] * phone.find_right():
                    phone.press(key)
            phone.look(f"german-question-{number}")
            phone.press(Keys.ENTER)

        phone.wait_for("#number", "Frage 4 von")
        [person] = sitting.run("proctor", "--readmit", "jürgen")["persons"]
        phone.wait_for("#join-problem", "abgemeldet")
        phone.find("#code").send_keys(person["personal_code"], Keys.ENTER)
        phone.wait_for("#number", "Frage 4 von")
        phone.resize(1100, 700)
        phone.look("german-desktop")
        phone.resize(320, 560)
        phone.look("german-narrow")

        sitting.run("proctor", "--end")
        phone.wait_for("#notice-heading", "beendet")
        phone.check_isolation(sitting.url)
        assert sitting.process.wait(60) == 0
        assert sitting.run("results")["persons"][0]["right"] == 3


def test_certificate(_: Phone) -> None:
    with tempfile.TemporaryDirectory() as folder:
        certificate, key = f"{folder}/certificate.pem", f"{folder}/key.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=Test", "-addext",
                        "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key], check=True, capture_output=True)
        with serving("--certificate", certificate, "--private-key", key) as sitting:
            trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=certificate))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
            assert sitting.url.startswith("https://127.0.0.1:")
            with opener.open(f"{sitting.url}api/join", json.dumps({"code": sitting.code, "name": "Ann"}).encode()) as reply:
                assert "token" in json.load(reply)


def main() -> None:
    tests: list[Callable[[Phone], None]] = [test_by_touch, test_by_keyboard, test_certificate]
    SHOTS.mkdir(parents=True, exist_ok=True)
    phone = Phone()
    try:
        for number, test in enumerate(tests, 1):
            test(phone)
            print(f"ok {number} {test.__name__}", flush=True)
    finally:
        phone.driver.quit()


if __name__ == "__main__":
    main()
