"""Which kernel files a probe uses, found by following the names in its code. Nothing is run.

A method counts once its class and its name have both been reached, so only a probe that asks for
`session.arrays` depends on their kernels. A folder's variants all count as using the same files.
"""

import ast
import functools
from collections.abc import Iterator
from pathlib import Path

ENTRY_POINTS = ("measure", "programs")

Definition = tuple[Path, ast.stmt]  # with its module


def used_by(folder: Path) -> set[Path]:
    package = folder.parents[1]
    due = [d for name in ENTRY_POINTS for d in _resolve(package, folder / "experiment.py", [name])]
    files, seen = set(folder.glob("*.cl")), set()
    attributes: set[str] = set()
    methods: list[tuple[Path, ast.FunctionDef]] = []
    while due:
        for module, statement in set(due) - seen:
            seen.add((module, statement))
            if isinstance(statement, ast.ClassDef):
                methods += [(module, s) for s in statement.body if isinstance(s, ast.FunctionDef)]
            paths, texts = _mentions(statement)
            files.update(_named_files(package, module, texts))
            attributes.update(name for path in paths for name in path[1:])
            due += [found for path in paths for found in _resolve(package, module, path)]
        due += [(module, m) for module, m in methods if m.name in attributes or m.name[:2] == "__"]
        due = [definition for definition in due if definition not in seen]
    return files


@functools.cache
def _mentions(statement: ast.stmt) -> tuple[list[list[str]], set[str]]:
    """The dotted names and the strings in a statement. A class's methods are not part of it."""
    parts: list[ast.AST] = [statement]
    if isinstance(statement, ast.ClassDef):
        parts = [p for p in ast.iter_child_nodes(statement) if not isinstance(p, ast.FunctionDef)]
    nodes = [node for part in parts for node in ast.walk(part)]
    paths = [_dotted(node) for node in nodes if isinstance(node, ast.Name | ast.Attribute)]
    constants = (node.value for node in nodes if isinstance(node, ast.Constant))
    return paths, {value for value in constants if isinstance(value, str)}


def _dotted(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [*_dotted(node.value), node.attr]
    return [node.id if isinstance(node, ast.Name) else ""]


def _named_files(package: Path, module: Path, texts: set[str]) -> Iterator[Path]:
    """Those whose names the strings give, with the suffix or apart from it."""
    names = {Path(text).name for text in texts if text.endswith(".cl")}
    if ".cl" in names:
        names |= {f"{stem}.cl" for stem in (*texts, module.stem)}
    for name in names:
        alike = [path for path in _kernel_files(package) if path.name == name]
        yield from [path for path in alike if path.parent == module.parent] or alike


@functools.cache
def _kernel_files(package: Path) -> list[Path]:
    return list(package.rglob("*.cl"))


def _resolve(package: Path, module: Path, path: list[str]) -> list[Definition]:
    """What a dotted name in `module` stands for, if it is in the package."""
    found: list[Definition] = []
    for target in _names(module).get(path[0], ()) if path else ():
        if isinstance(target, ast.stmt):
            found.append((module, target))
        elif target[0] == package.name:
            place, rest = package, [*target[1:], *path[1:]]
            while rest and _module_at(place / rest[0]).exists():
                place /= rest.pop(0)
            found += _resolve(package, _module_at(place), rest)
    return found


@functools.cache
def _module_at(place: Path) -> Path:
    return place / "__init__.py" if place.is_dir() else place.with_name(f"{place.name}.py")


@functools.cache
def _names(module: Path) -> dict[str, list[ast.stmt | list[str]]]:
    """For each of a module's names, the statements that define it or where it is imported from."""
    tree = ast.parse(module.read_text())
    names: dict[str, list[ast.stmt | list[str]]] = {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            origin = [*str(node.module).split("."), alias.name]
            names.setdefault(alias.asname or alias.name, []).append(origin)
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            defined = [statement.name]
        else:
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            defined = [node.id for node in stored if isinstance(node.ctx, ast.Store)]
        for name in defined:
            names.setdefault(name, []).append(statement)
    return names
