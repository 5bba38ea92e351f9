import re
import runpy

import pytest
import soundfile

import voxspan as vs
from support.project import PAGES, ROOT
from support.signals import spoken


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples_in(page)], ids=lambda page: page.name)
def test_examples_run_and_print_what_their_comments_say(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, x in {"left": spoken("left"), "right": spoken("right"), "new": spoken("left", "slow")}.items():
        soundfile.write(f"{name}.wav", x, 8000)
    code = "\n".join(examples_in(page))
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert [line for line in re.findall(r"^print\(.*\) +# ([\[{].*)$", code, re.MULTILINE) if line not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_is_up_to_date_and_has_every_public_name():
    page = runpy.run_path(str(ROOT / "tools" / "make_api_reference.py"))["page"]()
    assert (ROOT / "docs" / "api.md").read_text(encoding="utf-8") == page, "run `make docs`"
    assert [name for name in vs.__all__ if f"### `{name}`" not in page] == []
