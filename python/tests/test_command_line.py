"""Python asks everything that the command line can, and gets the same answers."""

import ast
import inspect
import re
import shlex
import subprocess
from pathlib import Path

import pytest

import matwalk
from matwalk._errors import in_python

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "target" / "debug" / "matwalk"

# The commands and flags that Python does not have under their own names, and why.
NOT_FUNCTIONS = {
    "help": "Python has help()",
    "manual": "it prints the man page",
    "completions": "it serves a shell",
}
NOT_KEYWORDS = {"help": "Python has help()"}
RENAMED = {"from": "source", "to": "target"}

# The settings that the library names only to callers of methods that Python never calls.
RUST_ONLY = {
    "Walks::optimum",
    "Walks::optima",
    "Walks::rational_count",
    "Walks::rational_table",
    "Recurrence::rational_term",
}


def run(*arguments):
    assert PROGRAM.exists(), "these tests need the command line: run `cargo build` first"
    return subprocess.run([PROGRAM, *arguments], check=True, capture_output=True, text=True).stdout


def commands(*path):
    """Each command that has no commands under it, with the flags in its help."""
    page = run(*path, "--help")
    listing = re.search(r"^Commands:\n(.*?)\n\n", page, re.MULTILINE | re.DOTALL)
    if listing is None:
        yield path, re.findall(r"^ {2,6}(?:-\w, )?--([\w-]+)", page, re.MULTILINE)
        return
    for name in re.findall(r"^  (\S+)", listing[1], re.MULTILINE):
        if name not in NOT_FUNCTIONS:
            yield from commands(*path, name)


def function_for(path):
    found = matwalk
    for name in path:
        found = getattr(found, name.replace("-", "_"))
    return found


def test_every_flag_of_every_command_is_a_keyword():
    flags = dict(commands())
    assert {("count",), ("tour", "make"), ("slide",)} <= flags.keys()
    assert {"from", "self-avoiding", "max-memory", "output"} <= set(flags["count",])
    missing = []
    for path, names in flags.items():
        assert "threads" in names, f"the flags of {path} were not found"
        parameters = inspect.signature(function_for(path)).parameters
        for name in set(names) - NOT_KEYWORDS.keys():
            if RENAMED.get(name, name.replace("-", "_")) not in parameters:
                missing.append(f"{' '.join(path)} --{name}")
    assert sorted(missing) == []


def public_functions():
    for module in (matwalk, matwalk.tour):
        for name in module.__all__:
            thing = getattr(module, name)
            members = vars(thing).values() if inspect.isclass(thing) else [thing]
            yield from filter(inspect.isfunction, members)


def messages_of_the_library():
    """The settings in backticks in the library's code, outside its comments."""
    for path in (ROOT / "src").rglob("*.rs"):
        if "bin" not in path.relative_to(ROOT).parts:
            code = re.sub(r"^\s*//.*", "", path.read_text(), flags=re.MULTILINE)
            for setting in re.findall(r"`([A-Z]\w*::\w+(?:\([^`]*\))?|[a-z]+_\w+)`", code):
                if setting not in RUST_ONLY:
                    yield in_python(f"`{setting}`")


def messages_of_the_package():
    """The strings in the package's code, outside its docstrings."""
    for path in Path(matwalk.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
            if is_text and node not in docstrings:
                yield node.value


def test_every_argument_that_a_message_names_exists():
    library = list(messages_of_the_library())
    assert [message for message in library if "`" in message] == []
    named = set(re.findall(r"\b([a-z_]+)=", " ".join([*library, *messages_of_the_package()])))
    assert {"left", "digits", "random_walk", "max_time", "whole_rows"} <= named
    existing = {name for one in public_functions() for name in inspect.signature(one).parameters}
    assert named - existing == set()


def asked(line, *arguments, **keywords):
    return pytest.param(line, arguments, keywords, id=line)


CHAIN = [[0.9, 0.1], [0.5, 0.5]]
TYPED_CHAIN = "[[0.9,0.1],[0.5,0.5]]"

SAME_QUESTIONS = [
    asked(
        "keypad 3..9 --piece king --without 5 --to 2,4",
        range(3, 10),
        piece="king",
        without=5,
        target=[2, 4],
    ),
    asked(
        "keypad 4 --left 1=2,4=3 --per end --random-walk",
        4,
        left={1: 2, 4: 3},
        per="end",
        random_walk=True,
    ),
    asked("keypad 1e18 --summary", 10**18, summary=True),
    asked(
        "count board:4x4 --vertices 7 --self-avoiding --closed",
        "board:4x4",
        vertices=7,
        self_avoiding=True,
        closed=True,
    ),
    asked(
        "count words:012 --avoid 11,2.2 --contain 00 --length 2..9",
        "words:012",
        avoid=["11", "2.2"],
        contain="00",
        length="2..9",
    ),
    asked("count words:ab --match a.*b --length 9 --mod 7", "words:ab", 9, match="a.*b", mod=7),
    asked(
        "count tilings:3 --tiles L3,1x1 --fixed --length 5",
        "tilings:3",
        5,
        tiles=["L3", "1x1"],
        fixed=True,
    ),
    asked(
        "count 'a b\nb a\na a' --multi --loops-twice --undirected --input-format edges --moves 3",
        "a b\nb a\na a",
        3,
        multi=True,
        loops_twice=True,
        undirected=True,
        input_format="edges",
    ),
    asked("table keypad --moves 9 --from 1,2 --right 1=5", "keypad", 9, [1, 2], right={1: 5}),
    asked(
        f"table {TYPED_CHAIN} --moves 1e9 --digits 5 --verify", CHAIN, 10**9, digits=5, verify=True
    ),
    asked(f"power {TYPED_CHAIN} -3 --left 1/2,3", CHAIN, -3, left=[0.5, 3]),
    asked(
        f"power {TYPED_CHAIN} 5 --pattern --method dp --threads 1",
        CHAIN,
        5,
        pattern=True,
        method="dp",
        threads=1,
    ),
    asked(f"power {TYPED_CHAIN} n", CHAIN, "n"),
    asked(
        "series cycle:4 --from 0 --moves 2..12 --step 5 --offset 3 --per end",
        "cycle:4",
        "2..12",
        0,
        step=5,
        offset=3,
        per="end",
    ),
    asked(
        "formula keypad --vertices 2.. --step 2 --digits 7",
        "keypad",
        vertices="2..",
        step=2,
        digits=7,
    ),
    asked("formula keypad --moves 3.. --offset 1 --from 4", "keypad", 4, moves=3, offset=1),
    asked("polynomial complete:4 --minimal --mod 7", "complete:4", minimal=True, mod=7),
    asked(
        "term 0..9 --signature 1/2,1 --initial 3,4 --offset 2",
        range(10),
        signature=[0.5, 1],
        initial=[3, 4],
        offset=2,
    ),
    asked(
        "term 5..1e9 --gf x/(1-x-x^2) --sum --digits 9",
        "5..1e9",
        gf="x/(1-x-x^2)",
        sum=True,
        digits=9,
    ),
    asked(
        "solve a(n)=b(n-1);b(n)=2a(n-1);a(0)=b(0)=1 --of b",
        "a(n)=b(n-1);b(n)=2a(n-1);a(0)=b(0)=1",
        of="b",
    ),
    asked("guess 16,8,4,2,1 --fractions --offset 3", [16, 8, 4, 2, 1], fractions=True, offset=3),
    asked("graph words:01 --avoid 1/1 --width 2", "words:01", avoid="1/1", width=2),
    asked(
        "tour make 7x6 --open --generator braid --obfuscate --seed 5",
        7,
        6,
        open=True,
        generator="braid",
        obfuscate=True,
        seed=5,
    ),
    asked("tour make 8x8 --stats", "8x8", stats=True),
    asked("tour count 3x4..9 --open --mod 100", "3x4..9", open=True, mod=100),
    asked(
        "slide 1,2,5,3,4,0 --size 2x3 --blank first --optimal",
        [1, 2, 5, 3, 4, 0],
        size="2x3",
        blank="first",
        optimal=True,
    ),
]


@pytest.mark.parametrize(("line", "arguments", "keywords"), SAME_QUESTIONS)
def test_both_write_the_same_answer(line, arguments, keywords):
    words = shlex.split(line)
    function = function_for(words[: 2 if words[0] == "tour" else 1])
    assert function(*arguments, **keywords, format="json") == run(*words, "--format", "json")
