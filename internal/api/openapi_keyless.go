package api

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/problem"
)

// keylessCall describes a call that package web serves. The API's program cannot link that, so tests hold the two together.
type keylessCall struct {
	route, name, summary, description string
	query                             []queryParameter
	// in and out are values of the JSON bodies' types, if there are any.
	in, out any
	// status is that of a success, if it is not 200.
	status int
	// files lists the media types of an answer that is no JSON.
	files []string
	// redirect says where a 302 leads.
	redirect string
	refusals []problem.Code
}

// keylessGroup is a tag. Its refusals hold for all of its calls.
type keylessGroup struct {
	name, description string
	refusals          []problem.Code
	calls             []keylessCall
}

func keylessGroups() []keylessGroup {
	return []keylessGroup{
		{
			name: "Signing link",
			description: "The calls that the signing page makes, for a front end of your own. They take no API key, and come from any origin: the link is the credential.\n\n" +
				"A replaced or unknown link answers 404, and an expired or cancelled one 410. If the signer needs a one-time code, " +
				"the link answers 403 `code_required` until you call `/code` and `/verify`. Send `Accept: application/json` with every call, or a GET answers with a page.",
			refusals: []problem.Code{problem.NotFound, problem.LinkExpired, problem.DocumentCancelled},
			calls:    slices.Concat(signingCalls(), codeCalls(), attachmentCalls(), pageCalls()),
		},
		{
			name:        "Public link visitor",
			description: "The calls behind a template's public link, for a form of your own. They take no API key, and come from any origin. Send `Accept: application/json`.",
			refusals:    []problem.Code{problem.NotFound, problem.Conflict},
			calls:       visitorCalls(),
		},
		{name: "Verification", description: "Anyone can ask whether this service sealed a file.", calls: []keylessCall{{
			route: "POST /verify", name: "verify-file", summary: "Look a file up by its hash", in: VerifyIn{}, out: VerifyOut{},
			description: "The answer names no person, account or document.",
		}}},
	}
}

// inTurn lists the refusals of a call that only a signer on turn can make.
func inTurn() []problem.Code {
	return []problem.Code{problem.CodeRequired, problem.Forbidden, problem.Conflict}
}

func behindCode() []problem.Code { return []problem.Code{problem.CodeRequired} }

func signingCalls() []keylessCall {
	return []keylessCall{
		{
			route: "GET /sign/{token}", name: "link-get", summary: "Read what the signer is asked", out: VisitOut{}, refusals: behindCode(),
			description: "Nothing of the other signers is shown. Read it again after a timeout, a 5xx or a 409, to learn whether an answer counted.",
		},
		{
			route: "POST /sign/{token}", name: "link-sign", summary: "Sign or approve", in: SignIn{}, out: VisitOut{},
			refusals:    append(inTurn(), problem.NotReady, problem.ScanInfected, problem.ScanFailed),
			description: "A signature or initials field that is left out repeats the first of its kind. An approver sends only `consent`. 409 if the signer has already answered.",
		},
		{
			route: "POST /sign/{token}/decline", name: "link-decline", summary: "Decline", in: DeclineIn{}, out: VisitOut{}, refusals: inTurn(),
			description: "The document ends, and nobody else is invited.",
		},
		{
			route: "POST /sign/{token}/forward", name: "link-forward", summary: "Hand the turn to someone else", in: ForwardIn{}, out: ForwardedOut{}, refusals: inTurn(),
			description: "403 without `allow_forwarding`. The link ends, but a repeat of this call gets the same answer.",
		},
		{
			route: "POST /sign/{token}/viewed", name: "link-viewed", summary: "Report that the document is shown", status: http.StatusNoContent, refusals: behindCode(),
			description: "The first call sets the signer's `viewed_at`, and sends `signer.viewed`.",
		},
		{
			route: "POST /sign/{token}/language", name: "link-set-language", summary: "Keep the signer's choice of language", in: LanguageIn{}, status: http.StatusNoContent,
			description: "For their pages and mail from now on. It needs no one-time code.",
		},
		{
			route: "POST /sign/{token}/check", name: "link-check-text", summary: "Check text before signing", in: TypedIn{}, out: TypedOut{}, refusals: inTurn(),
			description: "Says whether signing would refuse this text in this field, and changes nothing.",
		},
		{
			route: "GET /sign/{token}/entries", name: "link-get-entries", summary: "Read what the signer has entered so far", out: EntriesOut{}, refusals: inTurn(),
			description: "Both lists are empty once the signer is done.",
		},
		{
			route: "POST /sign/{token}/entries", name: "link-save-entries", summary: "Save entries for later", in: EntriesIn{}, out: SavedOut{}, refusals: inTurn(),
			description: "Changes only what it names, and an `id` alone empties that field or draft. Signing uses only what its own request holds.",
		},
		{
			route: "POST /sign/{token}/new-link", name: "link-request-new", summary: "Have a new link mailed", out: NewLinkOut{},
			refusals:    []problem.Code{problem.Forbidden, problem.Conflict, problem.RateLimited},
			description: "For the holder of a link that has ended. The new one goes to the signer's address, never to the caller.",
		},
		{
			route: "GET /sign/{token}/download", name: "link-download", summary: "Download the PDF", refusals: append(behindCode(), problem.Conflict),
			redirect: "To the PDF.", description: "The sealed file once it exists, and before that the file with the marks made so far.",
		},
		{
			route: "GET /sign/{token}/certificate", name: "link-get-certificate", summary: "Download the certificate of completion", refusals: behindCode(),
			files: []string{document.PDF}, redirect: "To the same PDF.", description: "404 before the seal, and if the document's `certificate` is false.",
		},
	}
}

func codeCalls() []keylessCall {
	return []keylessCall{
		{
			route: "POST /sign/{token}/code", name: "link-request-code", summary: "Have a one-time code mailed", out: CodeSentOut{},
			refusals:    []problem.Code{problem.Forbidden, problem.Conflict, problem.RateLimited},
			description: "One a minute, and 20 in 24 hours. It replaces the code before it, and lasts 15 minutes and 5 attempts.",
		},
		{
			route: "GET /sign/{token}/code/status", name: "link-get-code-status", summary: "Read whether there is a code to enter", out: CodeStatusOut{},
			description: "Mail goes out from a queue, so poll this after asking for a code.",
		},
		{
			route: "POST /sign/{token}/verify", name: "link-enter-code", summary: "Enter the one-time code", in: CodeIn{}, out: PassOut{},
			refusals:    []problem.Code{problem.CodeWrong, problem.CodeExpired, problem.Forbidden, problem.Conflict},
			description: "Use the answer's `url` in place of the link from then on.",
		},
	}
}

func attachmentCalls() []keylessCall {
	const upload = "POST /sign/{token}/attachments/{attachment_id}"
	return []keylessCall{
		{
			route: "POST /sign/{token}/attachments", name: "link-create-attachment", summary: "Get a URL to upload an attachment to",
			in: AttachmentIn{}, out: AttachmentTargetOut{}, status: http.StatusCreated, refusals: append(inTurn(), problem.RateLimited),
			description: "`PUT` the file to `upload_url`. When signing, the field's entry has this `attachment_id`.",
		},
		{
			route: "GET /sign/{token}/attachments", name: "link-list-attachments", summary: "List the signer's uploads", out: AttachmentsOut{}, refusals: inTurn(),
			description: "Oldest first.",
		},
		{
			route: upload + "/complete", name: "link-complete-attachment", summary: "Scan an upload", out: AttachmentOut{}, refusals: inTurn(),
			description: "Answers after at most 5 seconds. Call it again while `status` is `scanning`. Signing does the same, so this call is optional.",
		},
		{
			route: upload + "/remove", name: "link-remove-attachment", summary: "Take an upload back", status: http.StatusNoContent, refusals: inTurn(),
			description: "This is how an optional field stays empty after an upload.",
		},
	}
}

func pageCalls() []keylessCall {
	fromZero := &huma.Schema{Type: huma.TypeInteger, Minimum: new(0.0)}
	return []keylessCall{
		{
			route: "GET /sign/{token}/pages/{page}", name: "link-get-page-picture", summary: "Get a picture of a page, or a tile of it",
			files: []string{"image/png", "image/jpeg"}, refusals: behindCode(),
			description: "Give `width` for the whole page, or `zoom`, `column` and `row` for a tile of 1024 by 1024 pixels. Anything else is a 404.",
			query: []queryParameter{
				{"width", "In pixels.", &huma.Schema{Type: huma.TypeInteger, Enum: []any{800, 1600}}},
				{"zoom", "The page's longer side has 1536 × 2^zoom pixels. 4 needs a side of over 1,024 points, and 5 one of over 2,048.", wholeNumber(0, 5)},
				{"column", "Counts from 0 at the left.", fromZero},
				{"row", "Counts from 0 at the top.", fromZero},
			},
		},
		{
			route: "GET /sign/{token}/pages/{page}/content", name: "link-get-page-content", summary: "Read a page's text, links and comments",
			out: PageContentOut{}, refusals: behindCode(), description: "Every string comes from the file, so show it as text. " + aboutCoordinates,
		},
		{
			route: "GET /sign/{token}/pages/{page}/text", name: "link-get-page-text", summary: "Read a page as plain text", files: []string{"text/plain"}, refusals: behindCode(),
			description: "Its text, and after an empty line its form values, comments and links.",
		},
		{
			route: "GET /sign/{token}/text", name: "link-get-text", summary: "Read the text of many pages", out: PageTextsOut{}, refusals: behindCode(),
			description: "For a search. An answer ends at each hundredth page, and sooner after 5 seconds or 384 KB.",
			query:       []queryParameter{{"from", "The first page, counted from 1. 1 if absent.", countFromOne()}},
		},
		{
			route: "GET /sign/{token}/files/{number}", name: "link-download-file", summary: "Download a file that is attached to the PDF",
			redirect: "To the file.", refusals: append(behindCode(), problem.Conflict), description: "409 if it is damaged or too large.",
		},
	}
}

func visitorCalls() []keylessCall {
	return []keylessCall{
		{
			route: "GET /public/{token}", name: "public-get", summary: "Read what a public link offers", out: OfferOut{},
			description: "409 while the link is paused, and 404 once it has ended.",
		},
		{
			route: "POST /public/{token}", name: "public-ask", summary: "Ask to sign", in: VisitorIn{}, out: AskedOut{}, status: http.StatusAccepted,
			refusals:    []problem.Code{problem.RateLimited},
			description: "Mails the visitor a link that proves their address. `Accept-Language` chooses their language.",
		},
		{
			route: "GET /public/sent/{token}", name: "public-get-mail-status", summary: "Read what became of the mail", out: VisitorMailOut{},
			refusals: []problem.Code{problem.LinkExpired}, description: "This is the `status_url`.",
		},
		{
			route: "POST /public/confirm/{token}", name: "public-confirm", summary: "Make the visitor's document", out: ConfirmedOut{},
			refusals: []problem.Code{problem.LinkExpired, problem.RateLimited}, description: "This is the mailed link. A repeat gets the same document.",
		},
		{
			route: "GET /public/confirm/{token}", name: "public-get-confirmation", summary: "Read whether the document can be signed", out: ConfirmedOut{},
			refusals: []problem.Code{problem.LinkExpired}, description: "It makes nothing. Poll it while `signing_url` is null.",
		},
	}
}

func countFromOne() *huma.Schema { return &huma.Schema{Type: huma.TypeInteger, Minimum: new(1.0)} }

// noKey overrules the document's own security.
func noKey() []map[string][]string { return []map[string][]string{} }

func describeKeyless(description *huma.OpenAPI, baseURL string) {
	for _, group := range keylessGroups() {
		description.Tags = append(description.Tags, &huma.Tag{Name: group.name, Description: group.description})
		for _, call := range group.calls {
			described := call.describe(description.Components.Schemas, group)
			described.Servers = []*huma.Server{{URL: baseURL, Description: "For the calls that take no API key."}}
			description.AddOperation(described)
		}
	}
}

func (call keylessCall) describe(schemas huma.Registry, group keylessGroup) *huma.Operation {
	method, path, _ := strings.Cut(call.route, " ")
	described := &huma.Operation{
		OperationID: call.name, Method: method, Path: path, Tags: []string{group.name}, Summary: call.summary, Description: call.description,
		Security: noKey(), Parameters: append(each(parameters(path), keylessParameter), describeQuery(call.query)...), Responses: map[string]*huma.Response{},
	}
	codes := slices.Concat(group.refusals, call.refusals, []problem.Code{problem.Internal})
	if call.in != nil {
		described.RequestBody = describeBody(schemas, reflect.TypeOf(call.in))
	}
	if method == http.MethodPost {
		codes = append(codes, problem.ValidationError, problem.PayloadTooLarge)
	}
	status := cmp.Or(call.status, http.StatusOK)
	success := &huma.Response{Description: http.StatusText(status), Content: fileContent(call.files)}
	if call.out != nil {
		success.Content = jsonContent(schemas, schemas.Schema(reflect.TypeOf(call.out), true, ""), false)
	}
	if call.redirect != "" {
		described.Responses["302"] = &huma.Response{Description: call.redirect, Headers: map[string]*huma.Header{"Location": header("A short-lived URL.")}}
	}
	if call.redirect == "" || len(call.files) > 0 {
		described.Responses[strconv.Itoa(status)] = success
	}
	addRefusals(described, codes)
	return described
}

func keylessParameter(name string) *huma.Param {
	param := &huma.Param{Name: name, In: "path", Required: true}
	switch name {
	case "token":
		param.Schema, param.Description = anyString(), "The last part of the link. After a one-time code, that of the `url` that `/verify` answered."
	case "page":
		param.Schema, param.Description = countFromOne(), "Counts from 1."
	case "number":
		param.Schema, param.Description = countFromOne(), "The file's place in `attached_files`, counted from 1."
	default:
		return idParameter(name)
	}
	return param
}
