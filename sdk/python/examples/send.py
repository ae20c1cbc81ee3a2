"""Sends a PDF or DOCX in test mode, signs it with the test helper, and saves the sealed PDF.

Usage: python send.py FILE OUT, with PARAPH_BASE_URL and PARAPH_TEST_KEY set.
"""

import os
import sys
from pathlib import Path

from paraph import Paraph, ParaphError, types

# In points from the top left corner of the page.
SIGNATURE: types.SignatureFieldIn = {"field_type": "signature", "page": 1, "x": 8, "y": 8, "width": 120, "height": 36}


def send(file: Path, out: Path) -> None:
    with Paraph(os.environ["PARAPH_TEST_KEY"], base_url=os.environ["PARAPH_BASE_URL"]) as paraph:
        document = paraph.documents.send_file(
            file, signers=[{"email": "signer@example.com", "name": "Test Signer", "fields": [SIGNATURE]}]
        )
        for signer in document["signers"]:
            paraph.test_helpers.sign(document["id"], signer["id"])
        out.write_bytes(paraph.documents.wait_for_sealed(document["id"]))
    print(f"Sealed document {document['id']} as {out}")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit("Usage: send.py FILE OUT")
    for name in ("PARAPH_BASE_URL", "PARAPH_TEST_KEY"):
        if not os.environ.get(name):
            sys.exit(f"Set {name}. A local stack writes it to .paraph/dev.env.")
    # A live key would mail the signer.
    if "_test_" not in os.environ["PARAPH_TEST_KEY"]:
        sys.exit("PARAPH_TEST_KEY must be a test key, such as svc_test_...")
    try:
        send(Path(sys.argv[1]), Path(sys.argv[2]))
    except (ParaphError, OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
