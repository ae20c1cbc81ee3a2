"""The package against the OpenAPI file, its README and the project's licence."""

import inspect
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import scripted
from paraph import Paraph

SDK = Path(__file__).resolve().parents[1]
README = (SDK / "README.md").read_text("utf-8")
BY_HAND = {"send_file", "upload", "download", "wait_until_sent", "wait_for_sealed"}


def methods() -> list[tuple[str, str]]:
    with Paraph(scripted.KEY, base_url=scripted.BASE_URL) as client:
        names = [(resource, name) for resource, group in vars(client).items() for name in dir(group)]
    return [pair for pair in names if not any(part.startswith("_") for part in pair)]


class Operations(scripted.ClientTest):
    def test_the_methods_reach_every_operation_that_takes_a_key(self) -> None:
        def use(client: Paraph) -> object:
            method = getattr(getattr(client, resource), name)
            return method(*["ID" for p in inspect.signature(method).parameters.values() if p.kind is p.POSITIONAL_ONLY])

        self.script(scripted.ok([]))
        for resource, name in methods():  # noqa: B007
            if name not in BY_HAND:
                self.call(use)
        openapi = json.loads((SDK.parents[1] / "docs/openapi.json").read_bytes())
        self.assertEqual(
            {(request.method.lower(), request.url.path.removeprefix("/prod/api/v1")) for request in self.requests},
            {
                (method, re.sub(r"\{\w+\}", "ID", path))
                for path, item in openapi["paths"].items()
                for method, operation in item.items()
                if isinstance(operation, dict) and operation.get("security") != []
            },
        )


class AsyncOperations(Operations):
    asynchronous = True


class Package(unittest.TestCase):
    def test_the_readme_lists_every_method(self) -> None:
        rows = re.findall(r"^\| `([a-z_]+)` \|(.*)\|$", README, re.MULTILINE)
        self.assertCountEqual([(r, name) for r, names in rows for name in re.findall(r"`(\w+)`", names)], methods())

    def test_the_readme_passes_mypy_and_wrong_calls_do_not(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        snippets = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
        self.assertTrue(snippets)
        # In strict mode, an ignore that is not needed is an error.
        wrong = """from paraph import Paraph
Paraph().documents.send("d", expiry=3)  # type: ignore[call-arg]
Paraph().documents.send("d", delivery="post")  # type: ignore[arg-type]
Paraph().documents.send_file("a.pdf")  # type: ignore[call-arg]
Paraph().documents.retrieve("d")["state"]  # type: ignore[typeddict-item]
"""
        for number, source in enumerate([*snippets, wrong]):
            (folder / f"snippet{number}.py").write_text(source, "utf-8")
        mypy = subprocess.run([sys.executable, "-m", "mypy", folder], cwd=SDK, capture_output=True, text=True)
        self.assertEqual(mypy.returncode, 0, mypy.stdout + mypy.stderr)

    def test_the_licence_is_the_projects(self) -> None:
        self.assertEqual((SDK / "LICENSE").read_bytes(), (SDK.parents[1] / "LICENSE").read_bytes())
