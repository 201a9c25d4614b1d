"""Compiles a source, and decides whether its matches may share one interpreter.

They may if the program has no way to reach an object that another match can see changed. The
syntax is checked here. What syntax cannot tell, such as whose attribute is being set, is guarded
at run time, in code that only shared interpreters run. A doubt costs only speed, so every rule
errs towards refusing.
"""

import ast
import marshal
import string
from typing import Any

from .changes import PLAIN_METHODS, add_notices, is_transparent
from .environment import REFLECTIVE_BUILTINS
from .protocol import FILENAME, MODULE_NAME, TOO_COMPLEX
from .reading import Reading

# Attributes that lead to frames, code or state that the library keeps.
_REVEALING = {"_evaluate", "evaluate", "format_map", "metadata", "mro", "obj", "register"}
_REVEALING_PREFIXES = ("_abc_", "_dump_", "ag_", "cr_", "gi_", "tb_")
# Names that are safe only in the forms that `_approve_forms` knows.
_RESTRICTED = {"dataclass", "getattr", "hasattr", "type"}


def _is_plain(name: str) -> bool:
    return not (name.startswith("__") and name.endswith("__"))


def _may_bind(name: str) -> bool:
    return _is_plain(name) and name not in _RESTRICTED


def _is_plain_attribute(name: str) -> bool:
    hidden = name in _REVEALING or name.startswith(_REVEALING_PREFIXES)
    return _is_plain(name) and not hidden and name not in ("format", "dataclass")


def _names_a_marker(text: str) -> bool:
    """`dataclass` knows these in an annotation by their module, of which sharers see a view."""
    return ".ClassVar" in text or ".InitVar" in text or ".KW_ONLY" in text


def _has_plain_fields(template: str) -> bool:
    """Whether `str.format` would read no attribute."""
    try:
        return all(
            "." not in (field or "") and _has_plain_fields(spec or "")
            for _, field, spec, _ in string.Formatter().parse(template)
        )
    except ValueError:
        return False


def _guarded(value: ast.expr, *path: str) -> ast.expr:
    """Lets `value` through only if what `path` leads to from it is the program's own.

    It is an expression and not a function, whose call would count towards the depth of recursion.
    """
    found: ast.expr = ast.NamedExpr(ast.Name("<value>", ast.Store()), value)
    for name in (*path, "__module__"):
        arguments = [found, ast.Constant(name), ast.Constant(None)]
        found = ast.Call(ast.Name("<getattr>", ast.Load()), arguments, [])
    guard = ast.IfExp(
        ast.Compare(found, [ast.Eq()], [ast.Constant(MODULE_NAME)]),
        ast.Name("<value>", ast.Load()),
        ast.Call(ast.Name("<leave>", ast.Load()), [], []),
    )
    return ast.fix_missing_locations(ast.copy_location(guard, value))


class _Survey:
    def __init__(self, nodes: list[ast.AST]) -> None:
        self.shareable = True
        self.imports = self.yields = self.cleans_up = False
        self.guarded: list[ast.Call | ast.Attribute] = []
        self._approved: set[int] = set()
        # Parents come before their children, so a form is approved before its parts are seen.
        for node in nodes:
            if isinstance(node, ast.Name):
                self._see_name(node)
            elif isinstance(node, ast.Constant):
                self.shareable &= not (isinstance(node.value, str) and _names_a_marker(node.value))
            else:
                self._approve_forms(node)
                self._see(node)
        # A suspended generator's clean-up runs whenever the collector does.
        self.shareable &= not (self.yields and self.cleans_up)

    def add_guards(self) -> None:
        for node in self.guarded:
            if isinstance(node, ast.Call):
                node.func = _guarded(node.func, "__self__")
            else:
                node.value = _guarded(node.value)

    def _approve_forms(self, node: ast.AST) -> None:
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__") as method):
                self._approved.add(id(method))
                self.guarded.append(node)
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
        if node.id in _RESTRICTED:
            self.shareable &= id(node) in self._approved
        elif node.id in REFLECTIVE_BUILTINS:
            self.shareable = False
        elif not _is_plain(node.id):
            self.shareable &= node.id == "__name__" and isinstance(node.ctx, ast.Load)

    def _see_attribute(self, node: ast.Attribute) -> None:
        self.shareable &= not _names_a_marker(f".{node.attr}")
        is_read = isinstance(node.ctx, ast.Load)
        if not (_is_plain_attribute(node.attr) or id(node) in self._approved):
            self.shareable &= node.attr == "__name__" and is_read
        if not is_read:
            self.guarded.append(node)

    def _is_no_string(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Constant):
            return not isinstance(node.value, str)
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") == "type"

    def _see(self, node: ast.AST) -> None:
        match node:
            case ast.Attribute():
                self._see_attribute(node)
            case ast.Compare(left, tests, others):
                # Whether two equal strings are one object can depend on what others have interned.
                for test, *sides in zip(tests, [left, *others], others, strict=False):
                    if isinstance(test, (ast.Is, ast.IsNot)):
                        self.shareable &= any(map(self._is_no_string, sides))
            case ast.FunctionDef(name):
                self.shareable &= _may_bind(name) or name in PLAIN_METHODS
            case ast.ClassDef(name, _, keywords):
                self.shareable &= _may_bind(name) and not keywords
            case ast.alias(name, alias):
                self.imports = True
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


def _bytecode(tree: ast.Module) -> str:
    return marshal.dumps(compile(tree, FILENAME, "exec", dont_inherit=True)).hex()


def compile_source(source: str) -> dict[str, Any]:
    try:
        tree = ast.parse(source, FILENAME)
        nodes = [node for node in ast.walk(tree) if not isinstance(node, ast.expr_context)]
        survey, guarded_code = _Survey(nodes), None
        reuses_lists, reading = is_transparent(nodes), Reading(tree, nodes)
        if reuses_lists and not reading.only_reads:
            add_notices(nodes)
        code = _bytecode(tree)
        if survey.shareable and survey.guarded:
            survey.add_guards()
            try:
                guarded_code = _bytecode(tree)
            except SyntaxError:  # A guard cannot stand in some parts of a comprehension.
                survey.shareable = False
    except SyntaxError as error:
        return {"cause": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
    except (RecursionError, MemoryError):
        return {"cause": TOO_COMPLEX, "line": None}
    except ValueError as error:
        return {"cause": f"{type(error).__name__}: {error}", "line": None}
    return {
        "code": code,
        "guarded_code": guarded_code,
        "shareable": survey.shareable,
        # Chance can be reached only by an import or by reflection.
        "may_draw": survey.imports or not survey.shareable,
        "reuses_lists": reuses_lists,
        "checks_lists": reuses_lists and (reading.keeps or not reading.only_reads),
    }
