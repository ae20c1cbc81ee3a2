"""Turns the source of the asynchronous client into that of the synchronous one."""

import re

REPLACEMENTS = {
    r"\bawait ": "",
    r"\basync (def|for|with)\b": r"\1",
    r"\basyncio\.to_thread\((\w+), ": r"\1(",
    r"\basyncio\.sleep\b": "time.sleep",
    r"\bAwaitable\[([^]]+)\]": r"\1",
    r"\bAsync(?=[A-Z])": "",
    r"\b__a(enter|exit)__": r"__\1__",
    r"\baclose\b": "close",
    r"\bparaph\._async\b": "paraph._sync",
}


def convert(source: str) -> str:
    for pattern, replacement in REPLACEMENTS.items():
        source = re.sub(pattern, replacement, source)
    return source
