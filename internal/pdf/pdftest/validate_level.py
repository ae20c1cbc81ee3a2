"""Print pyHanko's verdict on a PDF's newest signature as JSON. Arguments: the PAdES level, the PDF, the root as PEM.

A fourth argument, "foreign", overlooks faults of the file's syntax and leaves earlier signatures unjudged.
"""

import contextlib
import json
import logging
import sys
from typing import Any

from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.diff_analysis import ModificationLevel
from pyhanko.sign.fields import enumerate_sig_fields
from pyhanko.sign.general import load_cert_from_pemder
from pyhanko.sign.validation import (
    DocumentSecurityStore,
    EmbeddedPdfSignature,
    RevocationInfoValidationType,
    validate_pdf_ltv_signature,
    validate_pdf_signature,
)
from pyhanko_certvalidator import ValidationContext


def validate(signature: Any, root: Any) -> Any:
    context = ValidationContext(trust_roots=[root], allow_fetching=False)
    return validate_pdf_signature(signature, context, context)


def validate_long_term(signature: Any, root: Any) -> Any:
    strict = {"trust_roots": [root], "allow_fetching": False, "revocation_mode": "require"}
    embedded = DocumentSecurityStore.read_dss(signature.reader).as_validation_context(dict(strict))
    return validate_pdf_ltv_signature(signature, RevocationInfoValidationType.PADES_LTA, strict, embedded)


def signatures(reader: PdfFileReader, foreign: bool) -> list[Any]:
    if not foreign:
        return reader.embedded_regular_signatures
    readable = []
    for name, _, field in enumerate_sig_fields(reader, filled_status=True):
        with contextlib.suppress(ValueError):  # the obsolete format adbe.x509.rsa_sha1
            readable.append(EmbeddedPdfSignature(reader, field, name))
    readable.sort(key=lambda signature: signature.signed_revision)
    seal = [signature for signature in readable if signature.sig_object_type != "/DocTimeStamp"][-1]
    # pyHanko looks for document timestamps in this list, and has no public way to leave one out.
    # Given one from before the seal, it reads the validation data as of that one, and so misses the seal's.
    reader._embedded_signatures = readable[readable.index(seal) :]
    return [seal]


def judge(level: str, reader: PdfFileReader, root: Any, foreign: bool) -> dict[str, Any]:
    if reader.encrypted:
        reader.decrypt("")
    *earlier, seal = signatures(reader, foreign)
    status = validate_long_term(seal, root) if level == "B-LTA" else validate(seal, root)
    timestamp = status.timestamp_validity
    others = [validate(signature, root) for signature in earlier]
    return {
        "Accepted": bool(status.bottom_line and status.modification_level <= ModificationLevel.LTA_UPDATES),
        "Timestamped": bool(timestamp and timestamp.intact and timestamp.trusted),
        "EarlierUnharmed": all(other.intact and other.valid and other.docmdp_ok for other in others),
        "Summary": " ".join(each.summary() for each in [status, *others]),
    }


def main(level: str, pdf_path: str, root_path: str, *options: str) -> None:
    logging.disable(logging.CRITICAL)
    foreign = "foreign" in options
    with open(pdf_path, "rb") as file:
        try:
            verdict = judge(level, PdfFileReader(file, strict=not foreign), load_cert_from_pemder(root_path), foreign)
        except Exception as error:  # a refusal is a verdict too
            verdict = {"Summary": repr(error)}
    json.dump(verdict, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
