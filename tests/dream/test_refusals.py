from pathlib import Path

import pytest

from world.cli.design_dreams import DreamFile
from world.cli.design_files import UnusableDesign

BOX = "part p(shape=box,material=m,size=[1,1,1]);"
LOOP = "point(at=[0,0]);point(at=[90,0]);"


def problems(text):
    with pytest.raises(UnusableDesign) as refused:
        DreamFile(Path("f.dream"), text)
    return list(refused.value.args)


def file(inside="", after=""):
    """`inside` starts on line 4, and `after` two lines below its end."""
    return f"dream 2;\nmaterial m(colors=[#abc]);\nobject o(){{{BOX}\n{inside}\n}}\n{after}"


def test_all_that_is_not_read_is_named_in_one_run():
    text = file(
        "contact wall(at=[0,0,0]);\njoint j(mount=hat,\nmotion=roll(radius=2)){}\npoint();", "street s();"
    )
    found = problems(text)
    expected = [(4, "'contact'"), (5, "'mount'"), (6, "'roll'"), (7, "'point' cannot stand"), (9, "'street'")]
    assert len(found) == len(expected)
    for problem, (line, name) in zip(found, expected, strict=True):
        assert problem.startswith(f"f.dream:{line}: ")
        assert name in problem


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "begins with `dream 2;`"),
        ("\ndream 1;", 2, "only dream 2"),
        ("dream 2;", 1, "no object"),
        (file(BOX[:-1]), 4, "expected ; before '}'"),
        (file("joint j(){"), 3, "never closed"),
        (file("/* so"), 4, "no closing */"),
        (file(after="object q(label=“Q”){}"), 6, "straight double quotes"),
        (file(BOX.replace("box", "spere")), 4, "did you mean sphere?"),
        (file(BOX.replace("=m", "=tin")), 4, "the material 'tin' is not declared"),
        (file(BOX.replace(",size=[1,1,1]", ",\nsize=[1,1]")), 5, "3 numbers"),
        (file(BOX.replace("[1,", "[-1,")), 4, "above 0"),
        (file("let a(value=sin(3));"), 4, "the function 'sin'"),
        (file("let a(value=1/(2-2));"), 4, "divides by zero"),
        (file("repeat r(index=i,count=1){}\nlet a(value=i+1);"), 5, "'i' has no value"),
        (file("joint j(bone=tail){}"), 4, "the bone 'tail'"),
        (file(after="material m(colors=[#abc]);"), 6, "already, on line 2"),
        (file(after="material n(colors=[#abcde]);"), 6, "#rrggbb"),
        (file(after=f"route r(kind=road,speed=9){{{LOOP}}}"), 6, "the kind 'road'"),
        (file(after="place a(object=o);"), 6, "either at or route"),
        (file(after="place a(object=o,at=[0,0],role=controllable);"), 6, "needs an object with rideable"),
        (file(after="place a(object=o,at=[0,0]);place b(object=o,at=[9000,0]);"), 6, "450 m from the middle"),
        # What only the validator knows.
        (file(BOX.replace("[1,", "[2000,")), 4, "128"),
        (file(BOX.replace("size", "at=[0,0,900],size")), 4, "sideways"),
        (file(f"joint j(\nmotion=swing(axis=x,deg=9,hz=99)){{{BOX}}}"), 5, "hertz"),
        (file(f"joint j(\nmotion=open(axis=y,deg=9,radius=999)){{{BOX}}}"), 5, "range"),
        (file("rideable(at=[50,0,0]);"), 4, "outside the design"),
        (file(after=f"route r(speed=900){{{LOOP}}}\nplace a(object=o,route=r);"), 6, "speed"),
        (
            file(after=f"route r(speed=9){{{LOOP}\npoint(at=[5,5],wait=1e6);}}place a(object=o,route=r);"),
            7,
            "wait",
        ),
        # Bounds.
        (file("repeat r(count=1e9){}"), 4, "up to 512"),
        (
            file("repeat a(count=500){\nrepeat b(count=500){repeat c(count=500){}}}"),
            4,
            "repeat 'a' takes the file past",
        ),
        (file(f"repeat r(count=512){{\n{BOX}}}"), 5, "512 parts"),
        (file(after="repeat r(count=241){place a(object=o,at=[0,0]);}"), 6, "240 places"),
        (
            file(f"repeat r(count=60){{{BOX}}}", "repeat r(count=240){place a(object=o,at=[0,0]);}"),
            6,
            "12,272 parts",
        ),
        (file("let a(value=" + "(" * 999), 4, "32 deep"),
        (file("joint j(){" * 999), 4, "32 deep"),
        (file("repeat a(count=500){repeat b(count=500){joint j(){}}}"), 4, "16,000 statements"),
        (file("let a(value=1e9*1e9);"), 4, "at most 1,000,000,000"),
        (file("let a(value=" + "1+" * 50_000), 4, "limit of 100,000"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_mistake_is_named_at_its_line(text, line, words):
    first = problems(text)[0]
    assert first.startswith(f"f.dream:{line}: ")
    assert words in first
