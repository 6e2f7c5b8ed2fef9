"""LLVM IR in the interpreter, against the same code compiled and run natively."""

import pytest

import compilerlab as cl
from compilerlab.runtime import World
from compilerlab.runtime.values import Ref
from tests.oracle import objc_programs, run_native
from tests.support import LESSONS


class NativeWorld(World):
    """Makes the choices that tests/oracle/runtime.c makes."""

    def __init__(self, program, number):
        super().__init__()
        self.state, self.choices_left = number * 7919 + program, 40

    def choose(self, options):
        if self.choices_left <= 0:
            return 0
        self.choices_left -= 1
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 33) % options

    def arguments(self, machine, function):
        def new_or(options, other):
            return machine.heap.allocate("object", "object") if self.choose(options) else machine.retain(other)

        a = new_or(8, None)
        self.lent = [a, new_or(4, a)]
        for name, other in zip(("@g0", "@g1"), self.lent, strict=True):
            machine.write(Ref("global", name), new_or(4, other))
        return list(self.lent)

    def call(self, machine, request):
        name = request.callee.label[1:]
        if name == "clobber" or self.choose(4) == 1:
            self.drop_references(machine)
        if name in ("maybe", "pick"):
            return self.choose(2 if name == "maybe" else 3)
        made = machine.heap.allocate("object", "object") if name in ("make", "borrow") else None
        machine.pools[-1].extend([made] * (name == "borrow"))
        return made


@pytest.mark.llvm
def test_it_executes_the_calls_that_native_code_does(tmp_path):
    (path := tmp_path / "programs.ll").write_text(objc_programs.module(3, 60))
    module = cl.load(path)
    for index, native in list(enumerate(run_native.execute(path)))[::9]:
        run = cl.run(module[native.function], world=NativeWorld(*divmod(index, 64)))
        assert (run.faults, run.counting) == ([], native.calls), native


@pytest.mark.llvm
def test_the_default_world_finds_no_fault_in_safe_code():
    for seed, f in enumerate(cl.parse_llvm(objc_programs.module(4, 100))):
        assert cl.run(f, world=World(seed, hostile=True)).faults == []


def test_llvms_miscompilation_faults_when_run():
    before = cl.load(LESSONS / "early_release.ll")["early_release"]
    kinds = [
        {fault.kind for seed in range(20) for fault in cl.run(f, world=World(seed, hostile=True)).faults}
        for f in (before, cl.optimize(before))
    ]
    assert kinds == [set(), {"use after free"}]


def test_a_run_leaves_its_world_as_it_found_it():
    f = cl.parse(
        "declare @ask() -> i64\nfunc @f() {\n"
        + "".join(f" %v{i} = call @ask()\n print %v{i}\n" for i in range(9))
        + " ret\n}"
    )
    world = World(5)
    world.random.random()
    first, second, fresh = (cl.run(f["f"], world=each).output for each in (world, world, World(5)))
    assert first == second != fresh
