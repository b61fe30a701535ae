import pytest

from app.content.loader import load_course
from app.content.problems import CourseError

SMALL_COURSE = {
    "course.toml": 'title = "Pets"\nsummary = "About pets."\n',
    "datasets/pets.toml": 'rows = "pets.csv"\ncolumns = [\n  { name = "id", type = "int" },\n]\n',
    "datasets/pets.csv": "id\n1\n2\n",
    "lessons/01-start.md": "# Start\n\n> 5 minutes. The first steps.\n",
    "exercises/count/task.md": "Count the pets.\n",
    "exercises/count/starter.py": "result = pets\n",
    "exercises/count/solution.py": "result = pets.groupBy().count()\n",
    "exercises/count/exercise.toml": 'title = "Count"\ntables = ["pets"]\n'
    + "".join(f'[[hidden]]\nid = "{name}"\ndescription = "Case {name}"\n' for name in "abc"),
}


class Draft:
    """A small valid course, for a test to change."""

    def __init__(self, root, files=SMALL_COURSE):
        self.root = root
        for name, text in files.items():
            self.write(name, text)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def append(self, name, text):
        self.write(name, (self.root / name).read_text() + text)

    def replace(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))

    def load(self):
        return load_course(self.root)

    def problems(self):
        with pytest.raises(CourseError) as raised:
            self.load()
        return [str(problem) for problem in raised.value.problems]


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path / "course")
