"""The HTML report in a browser: with its script, as one file, and under Jenkins' policy."""
import unittest

from browser import BrowserCase
from tracefile import of_lines

JENKINS = {"Content-Security-Policy":
           "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self'"}
SOURCES = {"net/socket.c": {1: 1, 2: 0, 3: 0, 450: 1, 700: 0}, "net/dns #1.c": {1: 1},
           "ui/window.c": {1: 0}}
ROWS = ".files tbody td:first-child a"
MARKED = "document.querySelector('.here, li:target')?.id == '%s'"


class Report(BrowserCase):
    def setUp(self):
        super().setUp()
        for name in SOURCES:
            self.write(name, "f();\n" * 900)
        self.write("in.info", of_lines(SOURCES) + "".join(
            f"TN:t{n:02}\nSF:net/socket.c\nBRDA:1,0,0,1\nBRDA:1,0,1,0\nDA:1,1\nend_of_record\n"
            for n in range(30)))
        for output in ("out", "one.html"):
            self.run_covfold("html", "-o", output, "in.info")

    def each_form(self):
        for path in ("out/index.html", "one.html"):
            with self.subTest(path):
                self.browser.open((self.here / path).as_uri())
                yield

    def wait_for_page(self, title):
        self.browser.wait_for(f"document.querySelector('h1').textContent == '{title}'"
                              " && document.readyState == 'complete'")

    def test_search_leads_to_the_first_miss_and_keys_to_the_next(self):
        for _ in self.each_form():
            self.browser.press(*"/sock")
            self.browser.wait_for("document.querySelectorAll('#results a').length == 1")
            self.browser.press("Enter")
            self.wait_for_page("socket.c")
            self.browser.wait_for(MARKED % "L2")
            self.browser.press("n")
            self.browser.wait_for(MARKED % "L700")
            self.browser.wait_for("document.getElementById('L700').getBoundingClientRect().top"
                                  " < innerHeight")
            self.browser.press("p")
            self.browser.wait_for(MARKED % "L2")
        self.assertEqual([url for url in self.browser.requests if url.startswith("http")], [])

    def test_sorting_keeps_the_tree(self):
        for _ in self.each_form():
            self.browser.click(".files th:nth-child(3) button")  # the lowest rate first
            self.assertEqual(self.browser.texts(ROWS),
                             ["ui/", "window.c", "net/", "socket.c", "dns #1.c"])

    def test_links_lead_down_and_up(self):
        for _ in self.each_form():
            self.browser.click(".files tr:nth-child(2) a")
            self.wait_for_page("dns #1.c")
            self.browser.click("header nav a:last-of-type")
            self.wait_for_page("net")

    def test_a_line_names_all_its_tests(self):
        self.browser.open((self.here / "out/net/socket.c.gcov.html").as_uri())
        self.browser.click("#L1 button")
        self.browser.wait_for("document.querySelectorAll(':popover-open li').length == 30")

    def test_the_anchors_of_genhtml_1(self):
        self.browser.open((self.here / "out/net/socket.c.gcov.html").as_uri() + "#450")
        self.browser.wait_for(MARKED % "L450")

    def test_the_margin_shows_the_number_of_a_late_line(self):
        """The numbers are in no element, so this asks what a screen reader would be told."""
        self.browser.open((self.here / "out/net/socket.c.gcov.html").as_uri() + "#L700")
        self.browser.screenshot()  # lays out what is in view
        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        self.assertIn("700", [node["name"]["value"].strip() for node in nodes
                              if node.get("role", {}).get("value") == "ListMarker"])

    def test_under_jenkins_all_but_the_script_works(self):
        self.browser.open(self.serve(JENKINS) + "out/index.html")
        self.assertEqual(self.browser.texts("#search"), [])
        self.browser.click(".files input")
        self.browser.wait_for("document.querySelector('tr.full').offsetParent === null")
        self.browser.click(".most a")
        self.wait_for_page("socket.c")
        self.browser.wait_for(MARKED % "L2")
        self.assertNotEqual(*(self.browser.evaluate(
            f"getComputedStyle(document.getElementById('{line}')).backgroundColor")
            for line in ("L2", "L4")))
        self.browser.click("#L1 summary")
        self.assertIn("branch 1 was never taken", self.browser.texts("#L1 [open] p"))
        self.browser.click("#L1 button")
        self.assertIn("1-30", self.browser.texts(":popover-open")[0])

    def test_dark_and_narrow(self):
        colours = set()
        for dark in (False, True):
            self.browser.set_window(360, 700, dark)
            for page in ("index.html", "tests.html", "net/socket.c.gcov.html"):
                self.browser.open((self.here / "out" / page).as_uri())
                self.assertLessEqual(self.browser.evaluate("document.body.scrollWidth"), 360)
                colours.add(self.browser.evaluate("getComputedStyle(document.body).background"))
        self.assertEqual(len(colours), 2)


if __name__ == "__main__":
    unittest.main()
