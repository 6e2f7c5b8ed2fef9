import re

import pytest

from compilerlab.files import CLANG_COMMAND
from docs import opcode_table
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_opcode_page_is_current():
    assert opcode_table.PAGE.read_text(encoding="utf-8") == opcode_table.page(), "run docs/opcode_table.py"


def test_the_clang_command_is_the_one_that_errors_give():
    assert CLANG_COMMAND in " ".join((ROOT / "docs" / "llvm.md").read_text().replace("\\\n", "").split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
