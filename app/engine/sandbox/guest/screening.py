"""Compiles a source, and decides whether its matches may share one interpreter.

They may if the program has no way to reach an object that another match can see changed. The
syntax is checked here. What syntax cannot tell, such as whose attribute is being set, is guarded
at run time by `environment`. A doubt costs only speed, so every rule errs towards refusing.
"""

import ast
import marshal
import string
from typing import Any

from .protocol import FILENAME, TOO_COMPLEX

_PLAIN_METHODS = {
    f"__{name}__"
    for names in (
        "init post_init repr str bool call hash eq ne lt le gt ge add sub mul neg truediv",
        "len iter next contains getitem setitem missing",
    )
    for name in names.split()
}
# Attributes that lead to frames, code or state that the library keeps.
_REVEALING = {"_evaluate", "evaluate", "format_map", "metadata", "mro", "obj", "register"}
_REVEALING_PREFIXES = ("_abc_", "_dump_", "ag_", "cr_", "gi_", "tb_")
# Names that are safe only in the forms that `_approve_forms` knows.
_RESTRICTED = {"dataclass", "getattr", "hasattr", "type"}

_LIST_CHANGERS = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort"}
_LIST_CHANGERS |= {"shuffle", "insort", "insort_left", "insort_right"}
# These can change a list without calling its methods.
_LIST_BYPASSES = {"heapq", "operator", "super", "eval", "exec", "getattr"}

# Only with none of these, and with no reflection, is a match sure not to depend on its seed.
_ROUTES_TO_CHANCE = {"<import>", "compile", "eval", "exec", "globals", "locals", "vars"}


def _is_plain(name: str) -> bool:
    return not (name.startswith("__") and name.endswith("__"))


def _may_bind(name: str) -> bool:
    return _is_plain(name) and name not in _RESTRICTED


def _is_plain_attribute(name: str) -> bool:
    hidden = name in _REVEALING or name.startswith(_REVEALING_PREFIXES)
    return _is_plain(name) and not hidden and name not in ("format", "dataclass")


def _has_plain_fields(template: str) -> bool:
    """Whether `str.format` would read no attribute."""
    try:
        return all(
            "." not in (field or "") and _has_plain_fields(spec or "")
            for _, field, spec, _ in string.Formatter().parse(template)
        )
    except ValueError:
        return False


def _call(guard: str, argument: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name(guard, ast.Load()), argument)
    return ast.copy_location(ast.Call(name, [argument], []), argument)


class _Survey:
    def __init__(self, tree: ast.Module) -> None:
        self.shareable = True
        self.changes_lists = self.bypasses_methods = False
        self.yields = self.cleans_up = False
        self.names: set[str] = set()
        self._approved: set[int] = set()
        # Parents come before their children, so a form is approved before its parts are seen.
        for node in list(ast.walk(tree)):
            if isinstance(node, ast.Name):
                self._see_name(node)
            elif not isinstance(node, (ast.expr_context, ast.Constant)):
                self._approve_forms(node)
                self._see(node)
        # A suspended generator's clean-up runs whenever the collector does.
        self.shareable &= not (self.yields and self.cleans_up)
        self.bypasses_methods |= not self.shareable or not self.names.isdisjoint(_LIST_BYPASSES)
        self.changes_lists |= self.bypasses_methods or not self.names.isdisjoint(_LIST_CHANGERS)

    def _approve_forms(self, node: ast.AST) -> None:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__") as method):
                self._approved.add(id(method))
                node.func = _call("<bound>", method)
            case ast.Call(ast.Attribute(ast.Constant(str(template)), "format") as method):
                if _has_plain_fields(template):
                    self._approved.add(id(method))
            case ast.Call(ast.Name("getattr" | "hasattr"), [target, ast.Constant(str(name)), *_]):
                if _is_plain_attribute(name) and not isinstance(target, ast.Starred):
                    self._approved.add(id(node.func))
            case ast.Compare(operand) | ast.Attribute(operand, "__name__"):
                match operand:
                    case ast.Call(ast.Name("type"), [ast.Name() | ast.Subscript()], []):
                        # The class goes to a reflected `__eq__` unless the test is `is`.
                        tests = getattr(node, "ops", [])
                        if all(isinstance(test, (ast.Is, ast.IsNot)) for test in tests):
                            self._approved.add(id(operand.func))
            case ast.ClassDef(decorator_list=[*_, ast.Call(decorator) | decorator]):
                if getattr(decorator, "id", getattr(decorator, "attr", "")) == "dataclass":
                    self._approved.add(id(decorator))

    def _see_name(self, node: ast.Name) -> None:
        self.names.add(node.id)
        if node.id in _RESTRICTED:
            self.shareable &= id(node) in self._approved
        elif not _is_plain(node.id):
            self.shareable &= node.id == "__name__" and isinstance(node.ctx, ast.Load)

    def _see_attribute(self, node: ast.Attribute) -> None:
        self.names.add(node.attr)
        is_read = isinstance(node.ctx, ast.Load)
        if not (_is_plain_attribute(node.attr) or id(node) in self._approved):
            self.shareable &= node.attr == "__name__" and is_read
        if node.attr in _LIST_CHANGERS and getattr(node.value, "id", "") in ("list", "List"):
            self.bypasses_methods = True
        if not is_read:
            node.value = _call("<own>", node.value)

    def _is_no_string(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Constant):
            return not isinstance(node.value, str)
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "type"

    def _see(self, node: ast.AST) -> None:
        match node:
            case ast.Attribute():
                self._see_attribute(node)
            case ast.Subscript(_, index, ast.Store() | ast.Del()):
                self.changes_lists |= not isinstance(getattr(index, "value", None), str)
            case ast.AugAssign(_, ast.Add(), ast.Constant(int() | float())):
                pass
            case ast.AugAssign(_, ast.Add() | ast.Mult()):
                self.changes_lists = True
            case ast.Compare(left, tests, others):
                # Whether two equal strings are one object can depend on what others have interned.
                for test, *sides in zip(tests, [left, *others], others, strict=False):
                    if isinstance(test, (ast.Is, ast.IsNot)):
                        self.shareable &= any(map(self._is_no_string, sides))
            case ast.FunctionDef(name):
                self.shareable &= _may_bind(name) or name in _PLAIN_METHODS
            case ast.ClassDef(name, _, keywords):
                self.shareable &= _may_bind(name) and not keywords
            case ast.ImportFrom(str(module)):
                self.names.add(module)
            case ast.alias(name, alias):
                self.names.update((name, "<import>"))
                self.shareable &= _is_plain(name) and _may_bind(alias or "")
                self.shareable &= not (name == "dataclass" and alias)
            case ast.MatchClass(kwd_attrs=attributes):
                self.shareable &= all(map(_is_plain_attribute, attributes))
            case ast.arg(name) | ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
                self.shareable &= _may_bind(name)
            case ast.MatchMapping(rest=str(name)) | ast.ExceptHandler(name=str(name)):
                self.shareable &= _may_bind(name)
            case ast.Yield() | ast.YieldFrom():
                self.yields = True
            case ast.Try() | ast.TryStar() | ast.With():
                self.cleans_up = True
            case ast.AsyncFunctionDef():
                self.shareable = False


def compile_source(source: str) -> dict[str, Any]:
    try:
        tree = ast.parse(source, FILENAME)
        survey = _Survey(tree)
        code = compile(tree, FILENAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"cause": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
    except (RecursionError, MemoryError):
        return {"cause": TOO_COMPLEX, "line": None}
    except ValueError as error:
        return {"cause": f"{type(error).__name__}: {error}", "line": None}
    return {
        "code": marshal.dumps(code).hex(),
        "shareable": survey.shareable,
        "may_draw": not (survey.shareable and survey.names.isdisjoint(_ROUTES_TO_CHANCE)),
        "changes_lists": survey.changes_lists,
        "bypasses_methods": survey.bypasses_methods,
    }
