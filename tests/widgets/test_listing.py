import pytest

import compilerlab as cl
from compilerlab.draw.listing import listing_html
from compilerlab.widgets.listing import Listing


@pytest.mark.llvm
def test_the_source_stays_text(tmp_path):
    (path := tmp_path / "<i>.m").write_text('id make(const char *);\nvoid f(void) { make("<i>`\x1b[2J"); }\n')
    report = cl.why(path)
    for html in (listing_html(report), Listing(report).still_html()):
        assert "&lt;i&gt;" in html and "<i>" not in html
    assert "\x1b" not in str(report)
