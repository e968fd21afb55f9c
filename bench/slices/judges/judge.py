"""Answers the benchmark's questions about Python, one line of JSON each. judge.go has the protocol."""

import ast
import itertools
import json
import sys
from collections.abc import Iterator
from types import UnionType
from typing import Any

Json = dict[str, Any]
Function = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Scope = Function | ast.ClassDef | ast.Lambda | Comprehension


def within(node: ast.AST, stop: type | UnionType) -> Iterator[ast.AST]:
    """Yields the nodes under one. It yields those of the types in stop, and does not enter them."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, stop):
            yield from within(child, stop)


def extent(node: ast.stmt) -> list[int]:
    return [min(n.lineno for n in [node, *getattr(node, "decorator_list", [])]), node.end_lineno]


def bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.alias():
            return node.asname or node.name.split(".")[0]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.ExceptHandler():
            return node.name
        case ast.MatchAs() | ast.MatchStar():
            return node.name
    return None


class File:
    def __init__(self, text: str) -> None:
        self.text = text.encode()
        self.starts = [0, *itertools.accumulate(map(len, self.text.splitlines(keepends=True)))]
        self.tree = ast.parse(text)

    def start(self, node: ast.AST) -> int:
        return self.starts[node.lineno - 1] + node.col_offset

    def end(self, node: ast.AST) -> int:
        return self.starts[node.end_lineno - 1] + node.end_col_offset

    def header(self, node: ast.stmt) -> list[int]:
        """Returns the lines of a statement up to its body."""
        parts = [n for n in within(node, ast.stmt | ast.ExceptHandler | ast.match_case) if is_in_header(n)]
        if not hasattr(node, "body") and not isinstance(node, ast.Match):
            return extent(node)
        return [node.lineno, max([node.lineno, *(n.end_lineno for n in parts)])]

    def declarations(self, scope: ast.Module | ast.ClassDef) -> Iterator[Json]:
        in_class = isinstance(scope, ast.ClassDef)
        for node in scope.body:
            match node:
                case ast.ClassDef():
                    yield from self.declarations(node)
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    at = self.text.index(node.name.encode(), self.text.index(b"def", self.start(node)) + 3)
                    edits = [rename("renamed method" if in_class else "renamed function", at, node.name)]
                    edits += [*self.parameter_edits(node, at), *self.result_edits(node)]
                    yield self.declaration(node, node.name, at, edits)
                case ast.Assign(targets=[ast.Name() as name]) | ast.AnnAssign(target=ast.Name() as name):
                    if in_class:
                        at = self.start(name)
                        yield self.declaration(node, name.id, at, [rename("renamed field", at, name.id)])

    def declaration(self, node: ast.stmt, name: str, at: int, edits: list[Json]) -> Json:
        return {"name": name, "at": at, "signature": self.header(node), "whole": extent(node), "edits": edits}

    def parameter_edits(self, function: Function, name_at: int) -> Iterator[Json]:
        args = function.args
        positional = args.posonlyargs + args.args
        if required := positional[: len(positional) - len(args.defaults)]:
            yield edit("new parameter", insert(self.end(required[-1]), ", tenant: str"))
        else:
            yield edit("new parameter", insert(self.text.index(b"(", name_at) + 1, "tenant: str, "))

        defaults = [None] * len(required) + args.defaults + args.kw_defaults
        for arg, default in zip(positional + args.kwonlyargs, defaults, strict=True):
            if arg.arg in ("self", "cls"):
                continue
            uses = [n for n in ast.walk(function) if isinstance(n, ast.Name) and n.id == arg.arg]
            ends = [self.start(n) + len(arg.arg.encode()) for n in [arg, *uses]]
            yield edit("renamed parameter", *(insert(end, "_v2") for end in ends))
            end = self.end(default or arg)
            end += self.text.startswith(b",", end)
            yield edit("removed parameter", {"start": self.start(arg), "end": end, "text": ""})

    def result_edits(self, function: Function) -> Iterator[Json]:
        values = [n.value for n in within(function, Scope) if isinstance(n, ast.Return) and n.value]
        splices = [splice for value in values for splice in self.wrap(value, "(", ", False)")]
        if function.returns:
            splices += self.wrap(function.returns, "tuple[", ", bool]")
        if values:
            yield edit("changed result", *splices)

    def wrap(self, node: ast.AST, before: str, after: str) -> list[Json]:
        return [insert(self.start(node), before), insert(self.end(node), after)]

    def site(self, at: int) -> Json:
        def holds(node: ast.stmt) -> bool:
            return self.starts[extent(node)[0] - 1] <= at < self.end(node)

        path = [n for n in ast.walk(self.tree) if isinstance(n, ast.stmt) and holds(n)]
        statement = path[-1]
        scopes = [n for n in path[:-1] if isinstance(n, Function) or (n is path[-2] and isinstance(n, Scope))]
        functions = [n for n in path if isinstance(n, Function)]
        scopes = [*reversed(scopes), self.tree]

        parts = list(within(statement, ast.stmt))
        inner = {bound_name(n) for p in parts if isinstance(p, Scope) for n in ast.walk(p)}
        used = {n.id for n in parts if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)} - inner
        if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
            used.add(statement.target.id)
        names = []
        for name in sorted(used):
            for scope in scopes:
                if found := self.definitions(scope, name):
                    local = scope is not self.tree or not functions
                    names.append({"name": name, "local": local, "definitions": found})
                    break
        return {
            "statement": self.header(statement),
            "function": extent(functions[0] if functions else statement),
            "caller": functions[0].name if functions else "",
            "names": names,
        }

    def definitions(self, scope: ast.AST, name: str) -> list[list[int]]:
        found, begins = [], getattr(scope, "lineno", 1)
        for node in within(scope, Scope):
            if isinstance(node, ast.Global | ast.Nonlocal) and name in node.names:
                return []
            if isinstance(node, ast.stmt | ast.ExceptHandler):
                begins = node.lineno
            if bound_name(node) == name:
                found.append([min(begins, node.lineno), node.lineno])
        return found


def is_in_header(node: ast.AST) -> bool:
    return isinstance(node, ast.expr | ast.arg)


def insert(at: int, text: str) -> Json:
    return {"start": at, "end": at, "text": text}


def edit(kind: str, *splices: Json) -> Json:
    return {"kind": kind, "splices": splices}


def rename(kind: str, at: int, name: str) -> Json:
    return edit(kind, insert(at + len(name.encode()), "_v2"))


def answer(question: Json) -> Json:
    try:
        file = File(question["text"])
    except SyntaxError:
        return {}
    if "at" in question:
        return {"site": file.site(question["at"])}
    return {"declarations": list(file.declarations(file.tree))}


for line in sys.stdin.buffer:
    print(json.dumps(answer(json.loads(line))), flush=True)
