"""The HTML report in a browser: with its script, as one file, and under Jenkins' policy."""
import unittest

from browser import BrowserCase, Firefox
from tracefile import of_lines

JENKINS = {"Content-Security-Policy":
           "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self'"}
SOURCES = {"net/socket.c": {1: 1, 2: 0, 3: 0, 450: 1, 700: 0}, "net/dns #1.c": {1: 1},
           "ui/window.c": {1: 0}}
ROWS = ".files tbody td:first-child a"
MARKED = "document.querySelector('.here, li:target')?.id == '%s'"


class Report:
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

    def evaluate(self, expression):
        return self.browser.evaluate(expression)

    def box(self, selector, side):
        return self.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().{side}")

    def visit(self, page, tracefile=None, *options):
        if tracefile:
            self.write("in.info", tracefile)
            self.run_covfold("html", "-o", "out", "in.info", *options)
        self.browser.open((self.here / "out").as_uri() + "/" + page)

    def test_search_takes_exact_names_lines_and_whole_paths(self):
        self.write("x/agent.c", "f();\n" * 9)
        self.visit("index.html", of_lines({"x/agent.cc": {1: 0, 2: 0}, "x/agent.c": {1: 1}}))
        for query, end in [("agent.c", "agent.c.gcov.html"), ("./x/agent.c:7", ".c.gcov.html#L7"),
                           ("/home/p/x/agent.c:3:9", "agent.c.gcov.html#L3")]:
            self.visit("index.html")
            self.browser.press("/", *query)
            self.browser.wait_for(f"document.querySelector('#results a').href.endsWith('{end}')")
        (self.here / "out/covfold.paths.js").unlink()
        self.visit("x/index.html")
        self.browser.press(*"/a")
        self.browser.wait_for("document.getElementById('results').textContent.includes('loaded')")

    def test_n_counts_follows_the_reader_and_keeps_the_margin(self):
        self.write("a.c", ("f(" + "1, " * 300 + ");\n") * 900)
        self.visit("a.c.gcov.html", "TN:t\nSF:a.c\nFN:5,f\nFN:6,g\nFNDA:0,f\nFNDA:0,g\n"
                   "BRDA:2,0,0,1\nBRDA:2,0,1,0\n" + "".join(
                       f"DA:{n},{c}\n" for n, c in [(2, 1), (5, 0), (6, 0), (7, 1), (300, 0),
                                                    (301, 1), (800, 0)]) + "end_of_record\n")
        self.assertEqual(self.evaluate("document.querySelector('.first').hash"), "#L2")
        for place, line in enumerate(["L2", "L5", "L6"], 1):
            self.browser.press(*"nt"[:2 if place == 1 else 1])
            self.browser.wait_for(MARKED % line)
            self.assertEqual(self.browser.texts("header output"), [f"{place} of 5"])
        self.assertEqual(self.browser.texts(":popover-open"), [])
        self.evaluate("document.getElementById('L600').scrollIntoView()")
        self.browser.press("n")
        self.browser.wait_for(MARKED % "L800")
        self.browser.wait_for("document.querySelector('.code').scrollLeft == 0")

    def test_a_banner_and_the_headings_stay_in_view(self):
        self.visit("gone.c.gcov.html#L300", of_lines(
            {name: dict.fromkeys(range(1, 400), 0) for name in ["gone.c", *map(str, range(90))]}))
        self.browser.wait_for("scrollY > 1000")
        self.assertGreaterEqual(self.box(".banner", "top"), 0)
        self.visit("index.html")
        self.evaluate("scrollTo(0, 1e6)")
        self.assertGreaterEqual(self.box(".files th", "top"), 0)

    def test_rates_sort_exactly_and_back_keeps_the_sort_and_the_place(self):
        self.write("in.info", of_lines({f"f{n}.c": {k: int(k > 1) for k in range(1, 3000 - n)}
                                        for n in range(90)}))
        for output in ("out", "one.html"):
            self.run_covfold("html", "-o", output, "in.info")
        for _ in self.each_form():
            self.browser.click(".files th:nth-child(3) button")
            self.assertEqual(self.browser.texts(ROWS)[:2], ["f89.c", "f88.c"])
            self.browser.click(".files tr:nth-child(70) a")
            self.wait_for_page("f20.c")
            self.browser.back()
            self.wait_for_page("Coverage")
            self.browser.wait_for("scrollY > 1000")
            self.assertEqual(self.browser.texts(ROWS)[0], "f89.c")

    def test_one_file_says_what_it_lacks(self):
        text = (self.here / "one.html").read_text()
        self.assertLess(text.index("<noscript>"), text.index("<header>"))
        self.browser.open((self.here / "one.html").as_uri() + "#no/such.c.gcov.html")
        self.wait_for_page("No such page")

    def test_a_narrow_window_has_the_verdict_and_the_keys(self):
        self.write(".covfold.yaml", "gate: {total: {lines: 99}, per-file: {lines: 99}}")
        self.browser.set_window(390, 700)
        self.visit("index.html", of_lines(SOURCES))
        self.assertLessEqual(self.box(".verdict td:last-child", "right"),
                             self.evaluate("innerWidth"))
        self.visit("net/socket.c.gcov.html#L700")
        self.browser.wait_for("scrollY > 1000")
        self.assertGreaterEqual(self.box("header button", "top"), 0)


class InFirefox(Report, BrowserCase):
    kind = Firefox


class InChromium(Report, BrowserCase):
    def test_the_margin_shows_the_number_of_a_late_line(self):
        """The numbers are in no element, so this asks what a screen reader would be told."""
        self.browser.open((self.here / "out/net/socket.c.gcov.html").as_uri() + "#L700")
        self.browser.screenshot()  # lays out what is in view
        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        self.assertIn("700", [node["name"]["value"].strip() for node in nodes
                              if node.get("role", {}).get("value") == "ListMarker"])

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
