"""Recognises a program that only reads `mine` and `theirs`, and so needs no notices or checks.

It is for files that `changes.is_transparent` accepts. Any use that is not listed here is a doubt.
"""

import ast
from collections import Counter

_READERS = {"Counter", "all", "any", "bool", "len", "list", "print", "set", "sorted", "tuple"}
_ITERATORS = {"enumerate", "reversed", "zip"}
_DEFERRED = (ast.AsyncFunctionDef, ast.ClassDef, ast.FunctionDef, ast.GeneratorExp, ast.Lambda)
_NO_OPERATORS = ("_", "__init__", "__post_init__", "__repr__", "__str__")
_TESTS = (ast.If, ast.UnaryOp, ast.While)


def _bound_name(node: ast.AST) -> object:
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) or node.id
    if isinstance(node, ast.alias):
        return node.asname or node.name in _READERS or node.name
    return getattr(node, "name", None) or getattr(node, "rest", None) or getattr(node, "arg", None)


class Reading:
    """`keeps` says that an iterator or a closure may still hold a list after the call."""

    def __init__(self, tree: ast.Module, nodes: list[ast.AST]) -> None:
        self._parents = {kid: node for node in nodes for kid in ast.iter_child_nodes(node)}
        self._bindings = Counter(map(_bound_name, nodes))
        self._functions = {
            node.name: node
            for node in tree.body
            if isinstance(node, ast.FunctionDef) and not node.decorator_list
            if self._bindings[node.name] == 1
        }
        self._followed: set[tuple[str, int]] = set()
        self.keeps = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes)
        # An operator would hand a list to a special method.
        self._has_operators = any(
            str(name)[0] == str(name)[-1] == "_" and name not in _NO_OPERATORS
            for name in self._bindings
        )
        has_wildcard = "*" in self._bindings
        self.only_reads = not has_wildcard and all(self._reads("strategy", at) for at in (0, 1))

    def _reads(self, name: str, place: int) -> bool:
        if (name, place) in self._followed:
            return True
        self._followed.add((name, place))
        function = self._functions.get(name)
        if function is None or function.args.posonlyargs or place >= len(function.args.args):
            return False
        for node in ast.walk(function):
            if isinstance(node, ast.Name) and node.id == function.args.args[place].arg:
                if not self._is_read(node):
                    return False
                outer = self._parents[node]
                while outer is not function:
                    self.keeps |= isinstance(outer, _DEFERRED)
                    outer = self._parents[outer]
        return "__" not in function.args.args[place].arg  # A class would spell it otherwise.

    def _is_read(self, node: ast.AST) -> bool:
        match parent := self._parents[node]:
            case ast.Subscript(target, _, ast.Load()):
                return target is node
            case ast.Attribute(_, "copy" | "count" | "index"):
                return getattr(self._parents[parent], "func", None) is parent
            case ast.Compare() | ast.BinOp(_, ast.Add()):
                return not self._has_operators
            case ast.BoolOp() | ast.IfExp():
                return getattr(parent, "test", None) is node or self._is_read(parent)
            case ast.For() | ast.comprehension():
                return True
            case ast.Call(ast.Attribute(ast.Constant(str()), "join")):
                return True
            case ast.Call(ast.Name(name), arguments) if node in arguments:
                if any(isinstance(each, ast.Starred) for each in arguments):
                    return False
                if name in self._bindings:
                    return self._reads(name, arguments.index(node))
                self.keeps |= name in _ITERATORS
                return name in _READERS or name in _ITERATORS
        return isinstance(parent, _TESTS)
