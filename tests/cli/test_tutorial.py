"""Follows the pages that teach: saves their files, runs their commands, and compares the output."""

import re
import unittest

from harness import BUILD, ROOT, CommandTest

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", re.M)

# The parts of each tool's output that the text relies on. The rest depends on the machine.
NUMBERS = r"^\d[\d ]*\b(?= *$)"
ESSENTIALS = {
    "weft info": r"^Platform: \w+|\(cpu\)",
    "weft check": NUMBERS + r"|^\S+ in kernel .*|offset -?\d+|\w+\.cl:\d+|^weft check: .*",
    "weft trace": NUMBERS + r"|^ +(?:calibrate|filter) +\d+",
    "weft build": r"^kernel \w+|\w+\.cl:\d+(?=.*gather)|^note: .*",
}


def essentials(command, output):
    pattern = next((ESSENTIALS[tool] for tool in ESSENTIALS if tool in command), ".+")
    return sorted(" ".join(part.split()) for part in re.findall(pattern, output, re.M))


class Tutorial(CommandTest):
    def make_built_clone(self):
        """What `./dev build` leaves. This test runs in such a build, and must not start another."""
        self.cwd = self.folder / "a clone"
        self.cwd.mkdir()
        (self.cwd / "build").symlink_to(BUILD)
        (self.cwd / "include").symlink_to(ROOT / "include")

    def enter(self, command, status):
        """Runs it in a shell, and keeps the variables and the folder for the next command."""
        state = self.folder / "state"
        script = f'exec 2>&1\n{command}\nstatus=$?\nenv -0 >"$0"\nexit $status'
        output = self.execute("bash", "-c", script, state, cwd=self.cwd, status=status).stdout
        self.environment = dict(item.split("=", 1) for item in state.read_text().split("\0")[:-1])
        self.cwd = self.folder / self.environment["PWD"]
        return output

    def follow(self, page):
        """Returns the commands."""
        commands = []
        for language, text in BLOCK.findall((ROOT / page).read_text()):
            if language != "console":
                (self.cwd / re.match(r"// (\S+)\n", text)[1]).write_text(text)
                continue
            for command, shown in COMMAND.findall(text):
                commands.append(command)
                if command == "./dev build":
                    self.make_built_clone()
                    continue
                output = self.enter(command, status=1 if "1 fault found" in shown else 0)
                self.assertEqual(essentials(command, output), essentials(command, shown), output)
        return " ".join(commands)

    def test_the_tutorial_does_what_it_says(self):
        commands = self.follow("docs/tutorial.md")
        for tool in ("weft run", *ESSENTIALS):
            self.assertIn(tool, commands)

    def test_the_page_on_speed_shows_the_real_report(self):
        self.cwd = self.folder
        self.environment["PATH"] = f"{BUILD / 'bin'}:{self.environment['PATH']}"
        self.assertIn("weft build", self.follow("docs/speed.md"))


if __name__ == "__main__":
    unittest.main(verbosity=2)
