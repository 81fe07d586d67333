import subprocess
import sys

import pytest

RACE = """
import sys, threading
from palapa_tui.dashboard.import_order import import_packages_first
if sys.argv[1:]:
    import_packages_first()
begun = threading.Event()
def other():
    begun.wait()
    from slow.part import VALUE
threading.Thread(target=other).start()
import slow
"""


@pytest.mark.parametrize("ordered", [False, True])
def test_two_threads_may_import_one_package(tmp_path, ordered):
    (package := tmp_path / "slow").mkdir()
    (package / "__init__.py").write_text(
        "import __main__, time\n__main__.begun.set()\ntime.sleep(0.2)\nfrom slow.part import VALUE\n"
    )
    (package / "part.py").write_text("import slow\nVALUE = 1\n")
    run = subprocess.run([sys.executable, "-c", RACE, *["ordered"] * ordered], cwd=tmp_path, capture_output=True)
    if not ordered and not run.stderr:
        pytest.skip("the race did not come about")
    assert (run.returncode, run.stderr) == (0, b"") if ordered else b"Error" in run.stderr
