package api

import "slices"

// group is a tag of the OpenAPI document, with its operations. The topology says which route each one has.
type group struct {
	name, description string
	operations        []operation
}

func groups() []group {
	return []group{
		{"Documents", "A document is a file with its signers and fields. Create it, `PUT` the file to `upload_url`, call `/complete`, and send it.", documentOperations()},
		{"Signers", "Signers take turns in the order of the list, alone or in groups. Only a signer's newest link works.", signerOperations()},
		{"Fields", "A field is a box on a page that one signer fills. " + aboutCoordinates, slices.Concat(fieldOperations(), formOperations())},
		{"Downloads and audit", "The sealed PDF, and the evidence of how it came about.", downloadOperations()},
		{"Templates", "A template is a document with roles in place of people. Sending it needs no upload.", templateOperations()},
		{"Public links", "A public link lets anyone take a template's first role.", publicLinkOperations()},
		{"Batches", "A batch sends one template to many people, from JSON or CSV.", batchOperations()},
		{"Webhooks", "The endpoints that get an account's events, and the log of each. These routes need a live key.", webhookOperations()},
		{"Keys", "A live key makes real documents. A test key makes documents that send no mail and get an untrusted seal.", keyOperations()},
		{"Test helpers", "With a test key, act as a signer without a browser or a wait.", testOperations()},
	}
}

const aboutCoordinates = "Places are in points (1/72 inch) from the top left corner of the page as a viewer shows it, after its crop box and rotation. " +
	"Pages count from 1. A4 is 595 × 842, and US Letter 612 × 792."
