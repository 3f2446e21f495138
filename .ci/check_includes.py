#!/usr/bin/env python3
"""Finds missing includes, which the unity build hides: there a file sees all that the others in its folder include.

Parsing every file by itself takes too long. So a search of the text picks the files that use a name which their
includes do not seem to provide, and only those are parsed. Whatever is reported is the compiler's own error.
The search goes by names, so it misses an include that only adds an overload.

Usage: check_includes.py BUILD_FOLDER [FOLDER...]
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

NOT_CODE = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|R"(\w*)\([\s\S]*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|#\s*include.*""")
WORD = r"\w+"
TYPE_DEFINED = (r"\b(?:class|struct|union|enum)\s+(?:[A-Z_]+\s+)?(\w+)\s*(?:final\s*)?(?:\{|:[^:])"
                r"|\b(?:using|concept)\s+(\w+)\s*=|\btypedef\b[^;]*?\b([A-Z]\w*);"
                r"|(?<=namespace )(\w+)|(?<=namespace joinwatch::)(\w+)")
ENUMERATORS = r"\benum\b[^;{]*\{([^}]*)\}"
# clang-format indents whatever is not directly in a namespace.
OUTER_VALUE_DECLARED = r"(?m)^(?!namespace|enum|class|struct)\w[^(={;\n]*?(?<![\w:])(\w+) ?[(={]"
# A word that follows a type names a variable, a parameter or a member.
VALUE_DECLARED = r"(?:\b(?!return\b|else\b|emit\b|throw\b|new\b|case\b)\w+|(?<![ -])>) [&*]*(?=([a-z]\w*)\b(?!::))"
# Not a member, and not a type that is only pointed at, for which a declaration ahead will do.
USED_FREELY = r"(?<![\w.:])(?<!->)(?<!class )(?<!struct )(\w+)\b(?! [*&][\w,)>])"
SCOPE_OR_STANDARD_TYPE = r"\bstd::(\w+)\b(?!\()|(?<![\w:])(\w+)::"
CALLED_OR_QUALIFIED = r"\b(\w+)\(|::(\w+)\b(?! \{)"


@cache
def code_of(file):
    return NOT_CODE.sub(" ", file.read_text(errors="replace"))


@cache
def found(pattern, file):
    return {match[match.lastindex or 0] for match in re.finditer(pattern, code_of(file))}


def words_of(file):
    return found(WORD, file)


@cache
def definitions_of(file):
    return found(TYPE_DEFINED, file) | (found(OUTER_VALUE_DECLARED, file) if ROOT in file.parents else set())


@cache
def members_of(file):
    return found(VALUE_DECLARED, file) | set(re.findall(WORD, " ".join(found(ENUMERATORS, file))))


def among(names, names_of, files):
    return set().union(*(names & names_of(file) for file in files))


def doubtful_names(file, included, everything):
    """What the file uses, and only files that it does not include seem to provide."""
    others = everything - included - {file}
    own = definitions_of(file) | members_of(file)

    used = found(USED_FREELY, file) - own
    used -= among(used, members_of, (header for header in included if ROOT in header.parents))
    used |= found(SCOPE_OR_STANDARD_TYPE, file) - definitions_of(file)
    undefined = among(used - among(used, definitions_of, included), definitions_of, others)

    # A library's functions, and the members of a class that is only declared ahead, show by not being mentioned at all.
    called = found(CALLED_OR_QUALIFIED, file) - own
    return undefined | among(called - among(called, words_of, included), words_of, others)


def compiler_command(build):
    """With the search paths and definitions of all targets together."""
    flags = {}
    for unit in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(unit["command"].replace("-isystem ", "-isystem"))
        flags.update(dict.fromkeys(word for word in words if word.startswith(("-I", "-isystem", "-D"))))
    return ["clang++-19", "-std=c++20", "-fPIC", "-w", "-x", "c++", *flags]


def includes_by_file(files, compiler, work):
    database = work / "compile_commands.json"
    database.write_text(json.dumps(
        [{"directory": str(work), "file": str(file), "arguments": [*compiler, "-c", str(file)]} for file in files]))
    rules = subprocess.check_output(["clang-scan-deps-19", f"--compilation-database={database}"], text=True)
    path_of = cache(lambda name: Path(name.replace("\\ ", " ")).resolve())
    includes = {}
    for rule in rules.replace("\\\n", "").splitlines():
        _, file, *included = re.split(r"(?<!\\) +", rule)
        includes[path_of(file)] = set(map(path_of, included))
    return includes


def main(build, *folders):
    files = [file for folder in folders or ("app", "models", "ui", "tests")
             for pattern in ("*.h", "*.cpp") for file in sorted((ROOT / folder).rglob(pattern))
             if file.parent != ROOT / "app/platform/windows"]
    with tempfile.TemporaryDirectory() as work:
        for file in files:
            Path(work, file.stem + ".moc").touch()
        compiler = [*compiler_command(Path(build)), f"-iquote{work}"]
        includes = includes_by_file(files, compiler, Path(work))
        everything = set(files).union(*includes.values())
        suspects = [file for file in files if doubtful_names(file, includes[file], everything)]

        print(f"Parsing {len(suspects)} of {len(files)} files by themselves.", flush=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            commands = [[*compiler, "-fsyntax-only", "-ferror-limit=3", file] for file in suspects]
            return int(any(list(pool.map(subprocess.call, commands))))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
