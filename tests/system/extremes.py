"""Made-up objects at and beyond the edge of what compilers emit, counted by hand."""
import unittest

import tracefile
from gcovfile import LINES, Object, string, words
from harness import Case


def straight(calls, line):
    """Blocks 2 and 3 in a row, with `line` in the first."""
    return Object([(0, 2, calls), (2, 3, None), (3, 1, None)], {2: [line]})


class Extremes(Case):
    def lines(self, made, *arguments):
        made.save(self.here)
        counts = tracefile.counts(self.capture("--branch-coverage", *arguments, ".").stdout)
        return {line: count for (_, line), count in counts.items()}

    def test_a_huge_line_number_costs_nothing(self):
        self.assertEqual(self.lines(straight(5, 4_000_000_000)), {4_000_000_000: 5})

    def test_a_huge_block_count_is_refused(self):
        for count in (2**32 - 1, 2**31, 2**27):
            made = straight(5, 1)
            made.block_count = count
            made.save(self.here)
            self.assertIn("error: ./made.gcno: ", self.capture(".", status=3).stderr)

    def test_a_huge_length_is_refused(self):
        made = straight(5, 1)
        for length in (b"\xff\xff\xff\x7f", b"\x00\x00\x00\x80"):
            made.save(self.here)
            counts = made.counts()
            (self.here / "made.gcda").write_bytes(counts[:-16] + length + counts[-12:])
            self.assertIn("error: ./made.gcda: ", self.capture(".", status=3).stderr)

    def test_notes_are_read_across_the_edges_of_the_window(self):
        """The reader takes 96 KiB at a time. A longer directory moves every record along."""
        last = 2000
        arcs = [(0, 2, 7), *((b, b + 1, None) for b in range(2, last)), (last, 1, None)]
        made = Object(arcs, {b: [b] for b in range(2, last)})
        shifts = [*range(44), 98_200, 300_000]
        for shift in shifts:
            made.save(self.here, f"{shift}")
            (self.here / f"{shift}.gcno").write_bytes(
                made.notes().replace(string("/made"), string("/made" + "/" * shift)))
        self.assertEqual(self.lines(made), dict.fromkeys(range(2, last), 7 * (len(shifts) + 1)))

    def test_damage_beyond_the_first_window_is_placed(self):
        made = Object([(0, 2, 1), (2, 1, None)], {2: range(1, 20000)})
        notes = made.notes()
        record = notes.index(words(LINES))
        for damaged, cause in (
                (notes[:98304], f"ends early, at byte 98304, inside the record at byte {record}"),
                (notes[:-1], f"ends early, at byte {len(notes) - 1}, inside the record"),
                (notes + bytes(12), f"byte {len(notes)}: zeros stand where a record should")):
            made.save(self.here)
            (self.here / "made.gcno").write_bytes(damaged)
            self.assertIn(cause, self.capture(".", status=3).stderr)

    def test_a_chain_of_200000_blocks(self):
        last = 200_000
        arcs = [(0, 2, 7), *((b, b + 1, None) for b in range(2, last)), (last, 1, None)]
        lines = self.lines(Object(arcs, {b: [b] for b in range(2, last)}))
        self.assertEqual(lines, dict.fromkeys(range(2, last), 7))

    def test_50000_loops_on_one_line(self):
        """Entered once; then each loop turns three times."""
        loops, arcs = 50_000, [(0, 2, 1)]
        for head in range(2, 2 + 2 * loops, 2):
            arcs += [(head, head + 1, None), (head + 1, head, 3), (head + 1, head + 2, None)]
        last = 2 + 2 * loops
        made = Object([*arcs, (last, 1, None)], {b: [9] for b in range(2, last)})
        self.assertEqual(self.lines(made), {9: 1 + 3 * loops})

    def test_one_loop_through_100000_blocks_on_one_line(self):
        last = 100_000
        arcs = [(0, 2, 1), *((b, b + 1, None) for b in range(2, last)), (last - 1, 2, 4),
                (last, 1, None)]
        self.assertEqual(self.lines(Object(arcs, {b: [9] for b in range(2, last)})), {9: 5})

    def test_a_switch_of_50000_cases_in_a_loop_on_one_line(self):
        cases = range(3, 50_003)
        arcs = [(0, 2, 1), (2, cases.stop, None), (cases.stop, 1, None)]
        arcs += [arc for case in cases for arc in ((2, case, None), (case, 2, 2))]
        made = Object(arcs, {b: [9] for b in range(2, cases.stop)})
        self.assertEqual(self.lines(made), {9: 1 + 2 * len(cases)})

    def test_branches_times_lines_cannot_square_the_work(self):
        targets = range(3, 20_003)
        arcs = [(0, 2, None), *((2, b, 1) for b in targets), *((b, 1, None) for b in targets)]
        Object(arcs, {2: range(1, 20_000)}).save(self.here)
        self.assertIn("repeats its branches", self.capture(".", status=3).stderr)

    def test_a_cycle_without_a_counter_is_corrupt(self):
        Object([(0, 2, 1), (2, 3, None), (3, 2, None), (3, 1, None)], {2: [1]}).save(self.here)
        self.assertIn("do not determine its flow graph", self.capture(".", status=3).stderr)

    def test_a_negative_count_cancels_no_hit(self):
        straight(-5, 3).save(self.here, "racy")
        self.assertEqual(self.lines(straight(4, 3)), {3: 4})
        result = self.capture(".")
        self.assertIn("FNA:0,4,f", result.stdout)
        self.assertIn("racy.gcda: 2 negative counts, the first at made.c:1", result.stderr)
        self.assertIn("-fprofile-update=atomic", result.stderr)
        self.capture("--strict", ".", status=3)

    def test_sums_stop_at_the_largest_count(self):
        for name in ("first", "second"):
            straight(2**63 - 1, 3).save(self.here, name)
        self.assertEqual(self.lines(straight(2, 3)), {3: 2**64 - 1})


if __name__ == "__main__":
    unittest.main()
