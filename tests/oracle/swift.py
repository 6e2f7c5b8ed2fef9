"""Swift as the judge of the SIL that we write."""

from pathlib import Path

from compilerlab.swift import SWIFT

PIPELINES = ["", "closures", "inline", "copy-propagation", "closures,inline,closures,copy-propagation"]


def raw_sil(path: Path, *flags):
    arguments = ["-emit-silgen", "-suppress-warnings", "-module-name", path.stem, path.name, *flags]
    return SWIFT.run(arguments, folder=path.parent).out


def output(path: Path, name):
    """What a .swift or .sil file prints. Swift verifies the SIL after each of its passes, and compiles it in memory."""
    flags = ["-sil-verify-all"] if path.suffix == ".sil" else []
    arguments = ["-frontend", "-interpret", "-module-name", name, "-suppress-warnings", *flags, path.name]
    return SWIFT.run(arguments, folder=path.parent).out
