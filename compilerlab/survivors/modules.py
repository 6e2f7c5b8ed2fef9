"""The survivors of IR that has not been through the ARC optimizer yet. It takes no Clang: our `arc` decides."""

from pathlib import Path

from compilerlab.clang.sources import Sources
from compilerlab.ir.functions import Module
from compilerlab.llvm.debug_info import DebugInfo
from compilerlab.survivors.function_names import functions_named
from compilerlab.survivors.functions import Examined
from compilerlab.survivors.ownership import counting_call
from compilerlab.survivors.remedies import offer_arc_plus
from compilerlab.survivors.report import Report


def report_on_module(module: Module, name: str, wanted: str | None) -> Report:
    """It changes the module."""
    sources = Sources.of(module)
    debug = DebugInfo(str(module.attrs.get("llvm.tail", "")), sources.find)
    names = [function.name for function in module]
    chosen = [module[each] for each in (functions_named(names, wanted) if wanted else names)]
    in_file = sum(bool(counting_call(i)) for function in chosen for i in function.instructions())
    functions = [Examined(function, debug) for function in chosen]
    survivors = [function.survivor(call) for function in functions for call in function.calls]
    untried = offer_arc_plus(survivors)
    notes = [f"{Path(file).name} {problem}, so the lines are the IR's." for file, problem in sources.problems.items()]
    if any(function.say.has_source for function in functions):
        notes = []  # Only a header is missing.
    elif survivors and not notes:
        notes.append("it has no debug information, so the lines are the IR's. Give the .m file, or compile with -g.")
    origin = f"They are what our `arc`, which decides as LLVM 19's ARC optimizer does, leaves of this IR's {in_file:,}."
    return Report(survivors, name, origin, notes + untried)
