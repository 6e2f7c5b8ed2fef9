"""C programs in the interpreter, against the same code built and run natively."""

import pytest

import compilerlab as cl
from compilerlab.cli import main
from compilerlab.llvm.writer import write_module
from compilerlab.runtime import World
from tests.oracle import c_programs
from tests.oracle.c_programs import BUILDS, compiled, native, ours
from tests.support import PROGRAMS, error_of

pytestmark = pytest.mark.llvm

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "assert", "limits", "setjmp"))


def module(body, above="", flags="-O0 -fno-discard-value-names"):
    return cl.parse_llvm(compiled(f"{HEADERS}{above}\nint main(void) {{ {body} }}", flags))


@pytest.mark.parametrize("flags", BUILDS)
@pytest.mark.parametrize("path", sorted((PROGRAMS / "c").glob("*.c")), ids=lambda path: path.name)
def test_a_program_does_what_it_does_natively(path, flags):
    llvm = compiled(path.read_text(encoding="utf-8"), flags)
    assert ours(llvm) == native(llvm)


@pytest.mark.parametrize("seed", range(9))
def test_a_generated_program_does_too(seed):
    llvm = compiled(c_programs.program(seed), BUILDS[seed % 3])
    assert ours(llvm) == native(llvm)


@pytest.mark.parametrize("name", ["values.c", "pointers.c"])
def test_its_meaning_survives_our_text_and_llvms(name):
    llvm = compiled((PROGRAMS / "c" / name).read_text(encoding="utf-8"), "-O1")
    again = cl.parse(str(cl.parse_llvm(llvm)))
    assert cl.run(again).output == native(write_module(again))[0] == native(llvm)[0]


@pytest.mark.parametrize(
    "target", ["arm64-apple-macos13", "aarch64-linux-gnu", "i686-linux-gnu", "x86_64-windows-msvc"]
)
def test_sizes_and_variable_arguments_are_the_targets(target):
    source = """int printf(const char *, ...); int vprintf(const char *, __builtin_va_list);
        struct pair { char c; long long n; }; struct big { int a[9]; };
        static void say(int n, ...) {
          __builtin_va_list rest; __builtin_va_start(rest, n);
          struct pair p = __builtin_va_arg(rest, struct pair);
          struct big b = __builtin_va_arg(rest, struct big);
          printf("%c %lld %d ", p.c, p.n, b.a[8]);
          vprintf("%s %g %d", rest);
        }
        int main(void) { say(1, (struct pair){'x', 1LL << 40}, (struct big){.a[8] = 9}, "and", 2.5, -1); }"""
    run = cl.run(cl.parse_llvm(compiled(source, f"-target {target}")))
    assert (run.output, run.faults) == (f"x {2**40} 9 and 2.5 -1", [])


FAULTS = {
    "malloc(12); return 0;": ("leak", "malloc#1, of 12 bytes, is never freed"),
    "void **a = malloc(8); *a = malloc(8); *(void **)*a = a; return 0;": ("leak", "with 1 more block"),
    "int *p = malloc(4); free(p); free(p);": ("double free", "freed a second time"),
    "int *p = malloc(4); free(p); return *p;": ("use after free", "malloc#1 is used after it was freed"),
    "char *p = malloc(2), *q = realloc(p, 9); *p = 1;": ("use after free", "malloc#1"),
    "int *p = malloc(8); p[2] = 1;": ("bad access", "malloc#1 has 8 bytes, but 4 are written at offset 8"),
    "int a[5] = {0}, i = 5; return a[i];": ("bad access", "%a#1 has 20 bytes, but 4 are read at offset 20"),
    "int a[2] = {0}, i = -1; return a[i];": ("bad access", "at offset -4"),
    'char s[3], *t = "long"; strcpy(s, t);': ("bad access", "%s#1 has 3 bytes"),
    "char *p = malloc(4); free(p + 1);": ("bad access", "not what a call of `malloc` gave"),
    'char *p = "text"; *p = 0;': ("bad access", "is a constant"),
    "struct { int a, b; } *p = 0; return p->b;": ("bad access", "no memory at address 4"),
    'int n; if (n > 0) puts("yes");': ("uninitialized", "it was read from %n#1, where nothing had been written"),
    'int *p = malloc(4); printf("%d", *p + 1);': ("uninitialized", "malloc#1"),
    "struct { int a : 3, b : 3; } s; s.a = 1; return s.b;": ("uninitialized", "the result"),
    'int n = INT_MAX; printf("%d", n + 1);': ("undefined behaviour", "2147483647 + 1 overflowed 32 bits"),
    "int n = 32; return 1 << n;": ("undefined behaviour", "shifted by 32 places"),
    "double x = 1e20; return x;": ("undefined behaviour", "does not fit"),
    "int n = INT_MIN, m = -1; return n % m;": ("trap", "overflow"),
    'printf("%d", 1.5);': ("undefined behaviour", "asks for an integer"),
    'printf("%s");': ("undefined behaviour", "no argument is left"),
    "char s[9] = {0}; memcpy(s + 1, s, 4);": ("undefined behaviour", "only `memmove`"),
    "int n = 1; assert(n == 2);": ("trap", "the assertion `n == 2`"),
}


@pytest.mark.parametrize("body", FAULTS)
def test_a_fault_is_explained(body):
    (fault,) = cl.run(module(body)).faults
    assert (fault.kind, FAULTS[body][1] in fault.message) == (FAULTS[body][0], True), fault


def test_a_fault_names_the_function_and_the_block_of_each_place():
    above = "int *make(void) { return malloc(4); } void drop(int *p) { free(p); }"
    run = cl.run(module("int *p = make(); drop(p); return *p;", above))
    assert all(f"in `entry` of @{name}" in str(run.faults[0]) for name in ("make", "drop", "main"))
    assert "in `entry` of `@drop`" in run.watched().trace.steps[-1].text


def test_a_variable_is_gone_when_its_scope_ends():
    body = "int *p; { int inner = 1; p = &inner; } return *p;"
    assert cl.run(module(body, flags="-O1 -Xclang -disable-llvm-passes")).faults[0].kind == "stack misuse"


def test_what_is_still_in_reach_at_exit_is_no_leak():
    run = cl.run(module("int *p = malloc(4); exit(3);"))
    assert (run.result, run.faults) == (3, [])
    assert "could still reach the 1 allocation" in repr(run)


def test_a_block_from_malloc_is_drawn_and_a_click_says_what_ran():
    run = cl.run(module('void **a = malloc(8); *a = malloc(4); free(*a); free(a); if (!a) puts("no");'))
    trace = run.watched().trace
    fullest = max((step.graph() for step in trace.steps), key=lambda graph: len(graph.links))
    assert [(link.source, link.target) for link in fullest.links] == [("malloc#1", "malloc#2")]
    assert [node.lines[0] for node in fullest.nodes] == ["8 bytes", "4 bytes"]
    said = {repr(instruction): str(verdicts[-1]) for instruction, verdicts in trace.verdicts.items()}
    assert "malloc#1 is a new block of 8 bytes" in said["%call = call @malloc(8)"]
    assert next(text for code, text in said.items() if "@puts" in code).startswith("Not run.")


def test_a_whole_program_stops_at_a_function_that_nothing_defines(tmp_path, capfd):
    program = module('printf("%d", ask(20) + 1);', "int ask(int);")
    assert all(part in error_of(cl.run, program) for part in ("calls @ask", "World(ask=mine)", "^"))
    assert cl.run(program, world=World(ask=lambda machine, n: 2 * n)).output == "41"
    for run in (cl.run(program, world=World()), cl.run(program["main"])):
        assert run.made_up == ["@ask"] and "Nothing defines @ask" in repr(run)
    cl.save(program, path := tmp_path / "ask.ll")
    assert (main(["run", str(path)]), main(["run", str(path), "-f", "main"])) == (2, 0)
    assert "was made up" in capfd.readouterr().err


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('__asm__("nop");', "inline assembly"),
        ("typedef int four __attribute__((vector_size(16))); four a = {1}; a += a;", "other.add"),
        ("long double x = 1; x *= x;", "x86_fp80"),
        ("extern int elsewhere; return elsewhere;", "the variable @elsewhere"),
        ("int pthread_create(); pthread_create(0, 0, 0, 0);", "@pthread_create"),
        ("jmp_buf here; return setjmp(here);", "setjmp"),
        ('printf("%n", &(int){0});', "`%n`"),
    ],
)
def test_what_is_not_supported_is_refused_with_its_place(body, cause):
    message = error_of(cl.run, module(body))
    assert cause in message and message.startswith("<text>:")


@pytest.mark.parametrize(
    "flags", ["-O0", "-O1 -mllvm -enable-objc-arc-opts=false", "-O1 -g -Xclang -disable-llvm-passes"]
)
def test_blocks_keep_their_captures_and_give_them_back(flags):
    source = (PROGRAMS / "blocks.m").read_text(encoding="utf-8")
    program = cl.parse_llvm(compiled(source, f"-target arm64-apple-macos13 -fobjc-arc {flags}", language="objective-c"))
    run = cl.run(program, world=World())
    assert (run.output, run.faults, run.made_up) == ("6 7\n1\n25 29 26\n1\n", [], ["@make"])


def test_a_block_that_holds_itself_leaks():
    source = "int main(void) { __block void (^again)(void); again = ^{ again(); }; return 0; }"
    run = cl.run(cl.parse_llvm(compiled(source, "-target arm64-apple-macos13 -fobjc-arc", language="objective-c")))
    assert "is kept alive by the cycle" in run.faults[0].message
