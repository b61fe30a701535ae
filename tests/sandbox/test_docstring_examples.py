"""The examples in the installed PySpark's own docstrings, run through the sandbox."""

import doctest
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pyspark.sql import Column, DataFrame, GroupedData, Window, WindowSpec
from pyspark.sql.functions import builtin

from app.bench.stock import stock_server

SCRIPT = """
import doctest, importlib
names = dict(vars(importlib.import_module({module!r})), spark=spark, __name__="__main__")
if {module!r}.endswith("builtin"):
    names.update(vars(importlib.import_module("pyspark.sql.connect.functions.builtin")), __name__="__main__")
flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
test = doctest.DocTestParser().get_doctest({text!r}, names, "example", None, None)
print("failures:", doctest.DocTestRunner(optionflags=flags).run(test).failed)
"""
ON_STOCK = """
import sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
exec(sys.stdin.read())
"""
# They pass on a stock server. docs/compatibility.md gives the reasons.
KNOWN_TO_DIFFER = {
    *(
        f"DataFrame.{name}"
        for name in [
            "writeStream",
            "isStreaming",
            "withWatermark",
            "observe",
            "dropDuplicatesWithinWatermark",
        ]
    ),
    *(
        f"functions.{name}"
        for name in ["reflect", "try_reflect", "java_method", "unwrap_udt", "input_file_name"]
    ),
}


def examples():
    found = {}
    for owner in (DataFrame, Column, builtin, Window, WindowSpec, GroupedData):
        module = getattr(owner, "__module__", owner.__name__)
        for name, member in vars(owner).items():
            text = member.__doc__ or ""
            if name[0] == "_" or (owner is builtin and getattr(member, "__module__", "") != module):
                continue
            if any(
                not each.options.get(doctest.SKIP)
                for each in doctest.DocTestParser().get_examples(text)
            ):
                title = "functions" if owner is builtin else owner.__name__
                found[f"{title}.{name}"] = SCRIPT.format(module=module, text=text)
    return found


def passes(stdout):
    return stdout.endswith("failures: 0\n")


def differing(run, scripts, tmp_path):
    """Those that fail here and pass on a stock server, and how many pass here."""
    with ThreadPoolExecutor(2) as pool:
        reports = dict(zip(scripts, pool.map(run, scripts.values()), strict=True))
    failing = [name for name, report in reports.items() if not passes(report.stdout)]
    differ = {}
    if failing:
        with stock_server() as server:
            for name in failing:
                command = [sys.executable, "-c", ON_STOCK, server.address]
                stock = subprocess.run(
                    command,
                    input=scripts[name],
                    capture_output=True,
                    text=True,
                    cwd=tmp_path,
                    env=os.environ | {"TZ": "UTC"},
                )
                if passes(stock.stdout):
                    differ[name] = reports[name].error or reports[name].stdout[-600:]
    return differ, len(scripts) - len(failing)


def test_a_seeded_sample(run, tmp_path):
    scripts = examples()
    sample = random.Random(0).sample(sorted(scripts.keys() - KNOWN_TO_DIFFER), 30)
    differ, passing = differing(run, {name: scripts[name] for name in sample}, tmp_path)
    assert differ == {}
    assert passing >= 25


@pytest.mark.long
def test_all_of_them(run, tmp_path):
    scripts = examples()
    differ, passing = differing(run, scripts, tmp_path)
    print(f"{len(scripts)} docstrings, {passing} pass here, {len(differ)} more pass on stock")
    for name, how in differ.items():
        print(f"--- {name}\n{how}")
    assert differ.keys() <= KNOWN_TO_DIFFER
    assert passing / (passing + len(differ)) >= 0.98
