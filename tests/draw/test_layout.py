import random

from compilerlab.draw import layout
from compilerlab.draw.layout import Link, lay_out


def early_exits(count):
    """Each test may leave by a ladder of cleanups, so the arrows pass about count² ranks."""
    links = [Link(n, n + 1) for n in range(2 * count - 1)] + [Link(n, 2 * count - 1 - n, 30) for n in range(count - 1)]
    rng = random.Random(count)
    return tuple((rng.randint(60, 200), rng.randint(18, 90)) for _ in range(2 * count)), tuple(links)


def test_graphviz_gets_no_more_arrows_however_many_exits_there_are(monkeypatch):
    run_dot, arrows = layout._run_dot, []
    monkeypatch.setattr(layout, "_run_dot", lambda dot: arrows.append(dot.count("->")) or run_dot(dot))
    for count in (50, 150):
        sizes, links = early_exits(count)
        assert len(lay_out(sizes, links).routes) == len(links)
    assert arrows[0] - 100 == arrows[1] - 300


def test_an_arrow_in_a_lane_joins_its_boxes_and_crosses_none():
    sizes, links = early_exits(60)
    found = lay_out(sizes, links)
    boxes = [(x - w / 2, y - h / 2, x + w / 2, y + h / 2) for (x, y), (w, h) in zip(found.centres, sizes, strict=True)]
    for link, route in zip(links[119:139], found.routes[119:139], strict=True):
        assert route.curve[0][1] == boxes[link.source][3] and route.tip[1] == boxes[link.target][1]
        assert max(x for x, _ in route.curve) <= found.size[0]
        for (x1, y1), (x2, y2) in zip(route.curve[::3], route.curve[3::3], strict=False):
            for left, top, right, bottom in boxes:
                assert max(x1, x2) <= left or min(x1, x2) >= right or max(y1, y2) <= top or min(y1, y2) >= bottom
