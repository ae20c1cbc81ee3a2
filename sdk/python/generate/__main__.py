"""Usage, in sdk/python: python -m generate [--check]"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from generate import operations, schemas, unasync

HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent / "src/paraph"
OPENAPI = HERE.parents[2] / "docs/openapi.json"


def finish(path: Path, origin: str, source: str) -> str:
    """Marks a file as generated, and has ruff tidy its imports and lay it out."""
    source = f"# Generated from {origin} by `make openapi`. Do not edit.\n{source}"
    for command in (["check", "--fix-only", "--select", "I,F401,F811"], ["format"]):
        ruff = [str(Path(sys.executable).with_name("ruff")), *command, "--quiet", "--stdin-filename", str(path)]
        source = subprocess.run(ruff, input=source, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return source


def generate() -> dict[Path, str]:
    openapi = json.loads(OPENAPI.read_bytes())
    methods = operations.read(openapi)
    from_openapi = {
        PACKAGE / "types.py": schemas.module(openapi, operations.parameter_schemas(methods)),
        PACKAGE / "_async/operations.py": operations.module(methods),
    }
    files = {path: finish(path, "docs/openapi.json", source) for path, source in from_openapi.items()}
    asynchronous = {path: path.read_text("utf-8") for path in PACKAGE.glob("_async/*.py")} | from_openapi
    for path, source in asynchronous.items():
        if path.parent.name == "_async":
            twin = PACKAGE / "_sync" / path.name
            files[twin] = finish(twin, f"_async/{path.name}", unasync.convert(source))
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description="Writes the types, the operations and the synchronous client.")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check

    files = generate()
    stale = [path for path, source in files.items() if not path.exists() or path.read_text("utf-8") != source]
    left_over = [path for path in PACKAGE.glob("_sync/*.py") if path not in files]
    if check and stale + left_over:
        names = ", ".join(str(path.relative_to(PACKAGE)) for path in stale + left_over)
        sys.exit(f"Out of date in the Python client: {names}. Run make openapi.")
    for path in stale:
        path.write_text(files[path], "utf-8")
    for path in left_over:
        path.unlink()


if __name__ == "__main__":
    main()
