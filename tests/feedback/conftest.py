import pytest

HEAD = "from pyspark.sql import Window, functions as F\n"


@pytest.fixture(scope="session")
def marked():
    """A script with the usual imports, and the number of its line that ends in `# <-`."""

    def marked(source):
        lines = (HEAD + source).splitlines()
        marks = [number for number, line in enumerate(lines, 1) if line.endswith("# <-")]
        return HEAD + source, marks[0] if marks else len(lines)

    return marked
