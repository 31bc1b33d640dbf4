"""The manual's links lead somewhere, and what it says of the source tree is true."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ROOT / "src"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Where the paths that pages name may start.
BASES = [ROOT, SOURCE, SOURCE / "compiler", SOURCE / "runtime", ROOT / "include/weft"]
FIRST_FOLDERS = {path.name for base in BASES for path in base.iterdir() if path.is_dir()}


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def words_quoted_in(name):
    return set(re.findall(r"[\w-]+", " ".join(quoted(prose(ROOT / "docs" / name)))))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page, text):
    def is_broken(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return not target.exists() or (anchor and anchor not in anchors(target))

    return [link for link in re.findall(r"\]\((?!https:)([^) ]+)\)", text) if is_broken(link)]


def missing_paths(text):
    """A path may leave out its file's suffix. Those in a build folder are not looked for."""
    return [
        path
        for path in quoted(text)
        if re.fullmatch(r"[\w.]+/[\w./*-]*", path)
        and path.split("/")[0] in FIRST_FOLDERS - {"build"}
        and not any(any(base.glob(path + suffix)) for base in BASES for suffix in ("", ".*"))
    ]


def text_of(*folders):
    files = (path for folder in folders for path in folder.rglob("*.[ch]pp"))
    return "\n".join(f"{path.relative_to(ROOT)}\n{path.read_text()}" for path in files)


class Pages(unittest.TestCase):
    def test_the_readme_lists_each(self):
        readme = PAGES[0].read_text()
        self.assertEqual([p.name for p in PAGES[1:] if f"](docs/{p.name}) |" not in readme], [])

    def test_links_lead_somewhere(self):
        for page in PAGES:
            with self.subTest(page=page.name):
                self.assertEqual(broken_links(page, prose(page)), [])

    def test_paths_exist(self):
        for page in PAGES:
            with self.subTest(page=page.name):
                self.assertEqual(missing_paths(prose(page)), [])

    def test_a_false_link_or_path_is_noticed(self):
        links = "[a](#limits) [b](#nothing) [c](docs/nothing.md)"
        self.assertEqual(broken_links(PAGES[0], links), ["#nothing", "docs/nothing.md"])
        self.assertEqual(missing_paths("`support/log` `support/nothing`"), ["support/nothing"])


class Code(unittest.TestCase):
    def assert_described(self, names, page):
        self.assertTrue(names)
        self.assertEqual(names - words_quoted_in(page), set(), f"docs/{page} does not name these")

    def test_each_folder_is_described(self):
        folders = {path.parent.name for path in SOURCE.rglob("*.*")}
        self.assert_described(folders, "architecture.md")

    def test_each_pass_of_the_cpu_is_described(self):
        table = (SOURCE / "compiler/cpu/named_passes.cpp").read_text()
        passes = {name.replace("-", "_") for name in re.findall(r'"cpu-([\w-]+)"', table)}
        self.assert_described(passes - {"widen_two_rows"}, "architecture.md")

    def test_each_thread_is_described(self):
        threads = re.findall(r'thread\S*[({]"(weft-\w+)"', text_of(SOURCE))
        self.assert_described(set(threads), "contributing.md")

    def test_the_names_that_pages_give_are_in_it(self):
        known = set(re.findall(r"\w+", text_of(SOURCE, ROOT / "tests/support")))
        for page in ("architecture.md", "contributing.md"):
            names = quoted(prose(ROOT / "docs" / page))
            names = [name for name in names if re.fullmatch(r"[\w:]+", name)]
            unknown = [n for n in names if not (set(n.split("::")) <= known or (ROOT / n).exists())]
            self.assertEqual(unknown, [], f"docs/{page} names these")


if __name__ == "__main__":
    unittest.main()
