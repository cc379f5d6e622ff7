"""The page of `covfold profile` in a browser."""
import unittest

from browser import BrowserCase
from gcovfile import listing

DEEP = "CMakeFiles/a_target_with_a_long_name.dir/src/third_party/some/library/of/many/parts"

# How many pixels of the timeline have exactly this colour.
PIXELS = """{
    const canvas = document.getElementById('timeline');
    const data = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
    new Uint32Array(data.buffer).filter(pixel => pixel == 0xff%s).length }"""

# Whether the last 12 characters of each name lie within their cell.
ENDS_SHOW = """[...document.querySelectorAll('#files bdi')].map(name => {
    const range = new Range(), text = name.firstChild;
    range.setStart(text, Math.max(text.length - 12, 0));
    range.setEnd(text, text.length);
    const end = range.getBoundingClientRect(), cell = name.parentNode.getBoundingClientRect();
    return end.left >= cell.left && end.right <= cell.right })"""


class Page(BrowserCase):
    def setUp(self):
        super().setUp()
        for number, folder in enumerate((f"one/{DEEP}", f"one/other/{DEEP}", "two")):
            (self.here / folder).mkdir(parents=True)
            listing(f"/made/{number}.c", range(1, 9), 1).save(self.here / folder, f"file{number}")
        for run in "one", "two":
            self.run_covfold("capture", "--no-markers", f"--profile={run}.json", "-oout.info", run)
        self.run_covfold("profile", "-o", "page.html", "one.json", "two.json")
        self.browser.open((self.here / "page.html").as_uri())

    def test_the_names_of_files_show_at_any_width(self):
        for width in 420, 960, 1400:
            self.browser.set_window(width=width)
            self.assertEqual(self.browser.evaluate(ENDS_SHOW), [True, True])

    def test_a_click_marks_the_bar(self):
        self.assertEqual(self.browser.evaluate(PIXELS % "000000"), 0)
        self.browser.click("#files td")
        self.assertGreater(self.browser.evaluate(PIXELS % "000000"), 50)

    def test_the_timeline_is_drawn_again_for_the_dark(self):
        picture = "document.getElementById('timeline').toDataURL()"
        self.browser.evaluate(f"window.light = {picture}")
        self.browser.set_window(dark=True)
        self.browser.wait_for(f"{picture} != window.light")
        self.assertGreater(self.browser.evaluate(PIXELS % "433730"), 50)  # the dark grid

    def test_after_back_the_selector_names_the_run_that_is_shown(self):
        self.browser.evaluate("document.getElementById('run').focus()")
        self.browser.press("ArrowDown")
        self.browser.wait_for("document.getElementById('command').textContent.includes('two')")
        self.write("away.html", "<p>away")
        self.browser.open((self.here / "away.html").as_uri())
        self.browser.back()
        selected = self.browser.wait_for(
            "document.readyState == 'complete' && document.getElementById('run').value")
        self.assertIn(f"--profile={selected}", self.browser.texts("#command")[0])


if __name__ == "__main__":
    unittest.main()
