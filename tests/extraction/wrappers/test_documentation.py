import re
import subprocess
import sys
from pathlib import Path

from tests.extraction.wrappers.shops import goods, render

ROOT = Path(__file__).parents[3]


def test_the_library_example_runs_without_django(tmp_path):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text(), re.S)[1]
    (tmp_path / "pages").mkdir()
    for number in range(6):
        (tmp_path / f"pages/{number}.html").write_text(render(goods(number)), encoding="utf-8")
    (tmp_path / "new.html").write_text(render(goods(30)), encoding="utf-8")
    setup = f"import sys; sys.path.insert(0, {str(ROOT)!r}); sys.modules['django'] = None\n"

    done = subprocess.run(
        [sys.executable, "-c", setup + example], cwd=tmp_path, capture_output=True, text=True
    )

    assert done.stdout.strip() == f"{goods(30).name} {goods(30).price} EUR", done.stderr
