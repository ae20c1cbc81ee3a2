// Sends a PDF or a DOCX in test mode, signs it with the test helper, and saves the sealed PDF.
//
// Usage: PARAPH_BASE_URL=... PARAPH_TEST_KEY=... node send.mjs FILE OUT
import { writeFile } from "node:fs/promises";
import { Paraph } from "paraph";

const [file, out] = process.argv.slice(2);
const { PARAPH_BASE_URL: baseUrl, PARAPH_TEST_KEY: apiKey } = process.env;
if (!file || !out || !baseUrl || !apiKey) {
  console.error("Usage: PARAPH_BASE_URL=... PARAPH_TEST_KEY=... node send.mjs FILE OUT");
  process.exit(2);
}

try {
  const paraph = new Paraph({ baseUrl, apiKey });

  // A field is placed in points from the page's top left corner. This one fits on a small page too.
  const document = await paraph.documents.sendFile(file, {
    delivery: "none",
    signers: [
      {
        email: "signer@example.com",
        name: "The Signer",
        fields: [{ field_type: "signature", page: 1, x: 20, y: 20, width: 120, height: 40 }],
      },
    ],
  });

  for (const signer of document.signers) {
    await paraph.testHelpers.sign(document.id, signer.id);
  }

  await writeFile(out, await paraph.documents.waitForSealed(document.id));
  console.log(`Sealed document ${document.id} into ${out}`);
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
