"""LLVM has no instruction that traps only sometimes. So one of ours becomes a call of a small function that does."""

from compilerlab.ir import opcodes as op
from compilerlab.ir.arithmetic import bits_of
from compilerlab.ir.instructions import Instruction
from compilerlab.llvm.templates import no_counterpart

_FUNCTION = """\
define internal {result} @{name}({parameters}) alwaysinline nounwind {{
entry:
{test}
  br i1 %fails, label %trap, label %fine
trap:
  call void @llvm.trap()
  unreachable
fine:
{finish}
}}"""
_OVERFLOW_TEST = """\
  %both = call {{ {type}, i1 }} @{intrinsic}({type} %a, {type} %b)
  %fails = extractvalue {{ {type}, i1 }} %both, 1"""
_QUOTIENT_TEST = """\
  %by_zero = icmp eq {type} %b, 0
  %by_minus_one = icmp eq {type} %b, -1
  %of_lowest = icmp eq {type} %a, {lowest}
  %overflows = and i1 %by_minus_one, %of_lowest
  %fails = or i1 %by_zero, %overflows"""
# LLVM's remainder is undefined where the quotient overflows. Dividing by 1 in place of -1 leaves the same 0.
_REMAINDER = """\
  %by_minus_one = icmp eq {type} %b, -1
  %divisor = select i1 %by_minus_one, {type} 1, {type} %b
  %result = srem {type} %a, %divisor"""


def may_trap(instruction: Instruction) -> bool:
    return instruction.opcode is op.TRAP_IF or "checked" in instruction.attrs


def template(instruction: Instruction, needed: dict[str, str]) -> str:
    """The call. It adds the text of each function that the module will need for it, by name."""
    needed["llvm.trap"] = "declare void @llvm.trap()"
    if instruction.opcode is op.TRAP_IF:
        parts = {"result": "void", "parameters": "i1 %fails", "test": "", "finish": "  ret void"}
        needed["compilerlab.trap_if"] = _FUNCTION.format(name="compilerlab.trap_if", **parts)
        return "call void @compilerlab.trap_if(i1 ?)"
    opcode, type = instruction.opcode, instruction.type
    if opcode in (op.ADD, op.SUB, op.MUL):
        intrinsic = f"llvm.s{opcode}.with.overflow.{type}"
        needed[intrinsic] = f"declare {{ {type}, i1 }} @{intrinsic}({type}, {type})"
        test = _OVERFLOW_TEST.format(type=type, intrinsic=intrinsic)
        finish = f"  %result = extractvalue {{ {type}, i1 }} %both, 0"
    elif opcode is op.DIV:
        test = _QUOTIENT_TEST.format(type=type, lowest=-(1 << (bits_of(type) - 1)))
        finish = f"  %result = sdiv {type} %a, %b"
    elif opcode in (op.REM, op.UDIV, op.UREM):
        test = f"  %fails = icmp eq {type} %b, 0"
        finish = _REMAINDER.format(type=type) if opcode is op.REM else f"  %result = {opcode} {type} %a, %b"
    else:
        raise no_counterpart(instruction)
    name = f"compilerlab.checked.{opcode}.{type}"
    parameters, finish = f"{type} %a, {type} %b", f"{finish}\n  ret {type} %result"
    needed[name] = _FUNCTION.format(result=type, name=name, parameters=parameters, test=test, finish=finish)
    return f"call {type} @{name}({type} ?, {type} ?)"
