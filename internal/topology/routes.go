package topology

import (
	"slices"
	"time"
)

// APIPrefix is where the integrator's API lives, below the base URL.
const APIPrefix = "/api/v1"

// Fallback answers every request that no route matches, with 404 or 405.
// API Gateway by itself would answer 403, so each path also gets an ANY method that leads here.
const Fallback = "fallback"

// OpenAPI serves the API's description.
const OpenAPI = "openapi"

// Reference serves the same description as a page.
const Reference = "reference"

// gatewayTimeout is how long API Gateway waits for a function.
const gatewayTimeout = 29 * time.Second

// streamTimeout covers the whole transfer. Past its first 6 MB, Lambda streams 2 MB a second at best.
const streamTimeout = 5 * time.Minute

// APIFunctions returns one function for each route of the API. A function's name is its operation id.
func APIFunctions() []Function {
	const document, webhook = "/documents/{document_id}", "/webhooks/{webhook_id}"
	const template, batch = "/templates/{template_id}", "/batches/{batch_id}"
	const signer = document + "/signers/{signer_id}"
	return []Function{
		route("create-document", "POST", "/documents", commits, reads(SettingsPrefix), writes(UploadPrefix)),
		listing(route("list-documents", "GET", "/documents", queriesTable)),
		typesetting(route("create-and-send", "POST", "/documents/create-and-send", commits, reads(SettingsPrefix), writes(UploadPrefix))),
		route("complete-upload", "POST", document+"/complete", commits, reads(UploadPrefix), writes(ScanPrefix)),
		route("get-document", "GET", document),
		route("delete-document", "DELETE", document, commits, deletesItems),
		typesetting(route("send-document", "POST", document+"/send", commits, reads(SettingsPrefix, DocumentPrefix))),
		route("cancel-document", "POST", document+"/cancel", commits, discardsEntries),
		route("download-document", "GET", document+"/download", readsKnown(DocumentPrefix)),
		streaming(route("download-sealed", "GET", document+"/download/sealed", reads(DocumentPrefix), readsArchive, listsArchive)),
		route("get-audit-trail", "GET", document+"/audit", queriesTable),
		typesetting(streaming(route("get-audit-report", "GET", document+"/audit/report", sealsReports))),
		typesetting(streaming(route("get-certificate", "GET", document+"/certificate", sealsReports))),
		typesetting(streaming(route("get-evidence", "GET", document+"/evidence", packsEvidence))),

		route("get-form", "GET", document+"/form", reads(DocumentPrefix)),
		route("list-fields", "GET", document+"/signature-fields"),
		typesetting(route("create-field", "POST", document+"/signature-fields", commits, reads(DocumentPrefix))),
		typesetting(route("update-field", "PATCH", document+"/signature-fields/{field_id}", commits, reads(DocumentPrefix))),
		route("delete-field", "DELETE", document+"/signature-fields/{field_id}", commits),
		route("get-values", "GET", document+"/values", readsKnown(DocumentPrefix)),
		streaming(route("download-attachment", "GET", document+"/signature-fields/{field_id}/file", readsKnown(ScanPrefix))),

		route("list-signers", "GET", document+"/signers"),
		typesetting(route("create-signer", "POST", document+"/signers", commits, reads(DocumentPrefix))),
		route("reorder-signers", "PUT", document+"/signers/order", commits),
		route("create-signing-link", "POST", signer+"/link", commits),
		route("resend-invitation", "POST", signer+"/resend", commits),
		route("update-signer", "PATCH", signer, commits, discardsEntries),
		route("delete-signer", "DELETE", signer, commits),
		route("reopen-signer", "POST", signer+"/reopen", commits),

		typesetting(route("test-sign", "POST", "/test"+signer+"/sign", commits, discardsEntries,
			reads(UploadPrefix, DocumentPrefix), writes(ScanPrefix, DocumentPrefix))),
		route("test-decline", "POST", "/test"+signer+"/decline", commits, discardsEntries),
		route("test-expire", "POST", "/test"+signer+"/expire", commits),
		route("test-code", "GET", "/test"+signer+"/code", commits, readsSecret),

		route("create-template", "POST", "/templates", commits, copiesFiles, readsKnown(ScanPrefix)),
		listing(route("list-templates", "GET", "/templates", queriesTable)),
		route("get-template", "GET", template),
		route("replace-template", "PUT", template, commits, copiesFiles, readsKnown(ScanPrefix), deletes(DocumentPrefix)),
		route("delete-template", "DELETE", template, commits),
		typesetting(route("send-template", "POST", template+"/send", commits, copiesFiles, reads(SettingsPrefix))),
		typesetting(route("create-public-link", "POST", template+"/link", commits, reads(SettingsPrefix, DocumentPrefix))),
		route("get-public-link", "GET", template+"/link"),
		route("delete-public-link", "DELETE", template+"/link", commits),

		typesetting(route("create-batch", "POST", template+"/batches", commits, copiesFiles, reads(SettingsPrefix), feeds(Batch))),
		listing(route("list-batches", "GET", "/batches", queriesTable)),
		streaming(route("get-batch", "GET", batch, queriesTable)),
		route("stop-batch", "POST", batch+"/stop", feeds(Batch)),
		streaming(route("get-batch-results", "GET", batch+"/results", queriesTable, readsKnown(DocumentPrefix))),

		route("create-webhook", "POST", "/webhooks"),
		route("list-webhooks", "GET", "/webhooks"),
		route("get-webhook", "GET", webhook),
		route("update-webhook", "PATCH", webhook, putsItems),
		route("delete-webhook", "DELETE", webhook, putsItems),
		route("rotate-webhook-secret", "POST", webhook+"/rotate-secret"),
		route("test-webhook", "POST", webhook+"/test", feeds(Webhook)),
		listing(route("list-deliveries", "GET", webhook+"/deliveries", queriesTable)),
		route("retry-delivery", "POST", webhook+"/deliveries/{delivery_id}/retry", feeds(Webhook)),

		route("get-current-key", "GET", "/api-keys/current"),

		public(OpenAPI, Route{"GET", APIPrefix + "/openapi.json"}),
		public(Reference, Route{"GET", APIPrefix + "/docs"}),
		public(Fallback, Route{"ANY", "/{proxy+}"}),
	}
}

// public makes a function that needs no key and has no grant.
func public(name string, route Route) Function {
	return Function{Name: name, Program: APIProgram, MemoryMB: 256, Timeout: gatewayTimeout, Routes: []Route{route}}
}

func route(name, method, path string, grants ...[]Grant) Function {
	if method == "POST" {
		grants = append(grants, runsOnce)
	}
	return Function{
		Name: name, Program: APIProgram, MemoryMB: 512, Timeout: gatewayTimeout,
		Routes: []Route{{method, APIPrefix + path}},
		Grants: slices.Concat(authenticates, slices.Concat(grants...)),
	}
}

func streaming(f Function) Function {
	f.Streams, f.Timeout = true, streamTimeout
	return f
}

// listing has room for the longest list that the API gives in one answer.
func listing(f Function) Function {
	f.MemoryMB = 1769
	return streaming(f)
}

func typesetting(f Function) Function {
	f.NeedsFonts, f.MemoryMB = true, 1769
	return f
}

// The functions behind pages.
const (
	SigningPage = "signing-page"
	Dashboard   = "dashboard"
	Assets      = "assets"
	VerifyPage  = "verify-page"
	PublicPage  = "public-page"

	// These serve one download each. They stand alone so that no other page's role can use the seal keys.
	DashboardReport      = "dashboard-report"
	DashboardEvidence    = "dashboard-evidence"
	DashboardCertificate = "dashboard-certificate"
	SigningCertificate   = "signing-certificate"
)

// sealedDownload makes the function behind a file that it may have to typeset and seal, and that can outgrow a buffered answer.
func sealedDownload(name, path string, grants ...Grant) Function {
	return typesetting(streaming(Function{
		Name: name, Program: WebProgram, Routes: []Route{{"GET", path}},
		Grants: slices.Concat(allow(Table, "dynamodb:GetItem"), sealsReports, grants),
	}))
}

func webFunctions() []Function {
	return []Function{
		{
			// It renders pages while a signer waits, which takes a whole processor and room for PDFium.
			Name: SigningPage, Program: WebProgram, MemoryMB: 2048, Timeout: gatewayTimeout, NeedsFonts: true,
			Routes: []Route{{"ANY", "/sign/{proxy+}"}},
			Grants: slices.Concat(commits, savesEntries, readsSecret, readsArchive,
				reads(UploadPrefix, DocumentPrefix), writes(UploadPrefix, ScanPrefix, DocumentPrefix)),
		},
		{
			Name: Dashboard, Program: WebProgram, MemoryMB: 2048, Timeout: gatewayTimeout, NeedsFonts: true,
			Routes: []Route{{"ANY", "/"}, {"ANY", "/app"}, {"ANY", "/app/{proxy+}"}},
			Grants: slices.Concat(
				commits, deletesItems, queriesTable, readsSecret, redeemsLogins, feeds(Mail, Webhook, Scan, Batch), readsArchive,
				reads(SettingsPrefix, UploadPrefix, ScanPrefix, DocumentPrefix), writes(UploadPrefix, ScanPrefix, DocumentPrefix),
				writes(AccountLogoPrefix), deletes(AccountLogoPrefix),
			),
		},
		{
			Name: PublicPage, Program: WebProgram, MemoryMB: 1024, Timeout: gatewayTimeout, NeedsFonts: true,
			Routes: []Route{{"ANY", "/public/{proxy+}"}},
			Grants: slices.Concat(commits, readsSecret, copiesFiles, reads(SettingsPrefix), feeds(Mail)),
		},
		sealedDownload(DashboardReport, "/app/reports/{document_id}"),
		sealedDownload(DashboardEvidence, "/app/evidence/{document_id}", readsKnown(ScanPrefix)...),
		sealedDownload(DashboardCertificate, "/app/certificates/{document_id}"),
		sealedDownload(SigningCertificate, "/sign/certificates/{token}", readsSecret...),
		{
			// Memory brings processor time, which a new instance needs to bundle the scripts.
			Name: Assets, Program: WebProgram, MemoryMB: 1024, Timeout: gatewayTimeout,
			Routes: []Route{{"ANY", "/assets/{proxy+}"}},
			Grants: reads(BrandPrefix),
		},
		{
			Name: VerifyPage, Program: WebProgram, MemoryMB: 256, Timeout: gatewayTimeout,
			Routes: []Route{{"ANY", "/verify"}, {"GET", "/verify/ca.pem"}},
			Grants: slices.Concat(allow(Table, "dynamodb:GetItem"), reads(SettingsPrefix)),
		},
	}
}
