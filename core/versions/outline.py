"""A game's code as a list of named parts, so that two versions can say which of them differ."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator

from takeback.core.contract.source_files import GameFiles, digest_of, is_looks


def outline(files: GameFiles, sheets: Collection[str]) -> dict[str, str]:
    """A hash for each part. Its key is `KIND NAME`, and comments and layout do not count."""
    parts: defaultdict[str, list[bytes]] = defaultdict(list)
    for name, content in files.contents.items():
        if name.endswith(".py"):
            try:
                for key, node in _parts(ast.parse(content).body, ""):
                    parts[key].append(ascii(_shape(node)).encode())
                continue
            except (SyntaxError, ValueError, RecursionError):
                pass  # It is a module that has not been imported yet.
        if name not in sheets and not is_looks(name):
            parts[f"file {posixpath.basename(name)}"].append(content)
    return {key: digest_of(sorted(texts)) for key, texts in parts.items()}


def _shape(node: object) -> object:
    """Like `ast.dump`, but without the empty fields that each new Python adds."""
    if isinstance(node, ast.AST):
        fields = (value for _, value in ast.iter_fields(node) if value not in (None, []))
        return [type(node).__name__, *map(_shape, fields)]
    return list(map(_shape, node)) if isinstance(node, list) else node


def _parts(body: list[ast.stmt], owner: str) -> Iterator[tuple[str, ast.AST]]:
    for node in body:
        match node:
            case ast.ClassDef():
                yield f"class {owner}{node.name}", ast.Tuple(node.bases, ast.Load())
                yield from _parts(node.body, f"{owner}{node.name}.")
            case ast.FunctionDef():
                name, node.name = node.name, "_"  # So that it is known under another name.
                yield f"{'method' if owner else 'function'} {owner}{name}", node
            case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                for target, value in zip(names, values, strict=False):
                    yield f"value {owner}{ast.unparse(target)}", value
            case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
                yield f"value {owner}{ast.unparse(target)}", node
            case ast.Expr(value=ast.Constant()):
                yield "text", node
            case ast.Import() | ast.ImportFrom():
                pass
            case _:
                yield "other", node
