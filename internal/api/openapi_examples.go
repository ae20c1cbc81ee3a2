package api

import (
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
	"github.com/paraph/paraph/internal/webhook"
)

// example puts a whole value together from the examples of its members.
// A request leaves out the optional members that have none; a response shows them as null.
func example(schemas huma.Registry, schema *huma.Schema, isRequest bool) any {
	switch {
	case schema.Ref != "":
		return example(schemas, schemas.SchemaFromRef(schema.Ref), isRequest)
	case len(schema.Examples) > 0:
		return schema.Examples[0]
	case schema.Items != nil:
		if item := example(schemas, schema.Items, isRequest); item != nil {
			return []any{item}
		}
		return nil
	case len(schema.Properties) == 0:
		return nil
	}
	members := map[string]any{}
	for name, member := range schema.Properties {
		value, always := example(schemas, member, isRequest), !isRequest && slices.Contains(schema.Required, name)
		if value == nil && always && member.Type == huma.TypeObject && !member.Nullable {
			value = map[string]any{}
		}
		if value != nil || always {
			members[name] = value
		}
	}
	if len(members) == 0 && isRequest {
		return nil
	}
	return members
}

// adjustExample shows a draft where an operation answers with one. The members' own examples are those of a pending document.
func (op operation) adjustExample(value any, status int) {
	shown, _ := value.(map[string]any)
	switch {
	case op.name == "create-document", op.name == "complete-upload":
		showAsDraft(shown, false)
	case op.name == "send-document" && status == http.StatusAccepted:
		showAsDraft(shown, true)
	case op.name == "create-and-send":
		showAsDraft(shown["document"].(map[string]any), true)
	case op.name == "test-webhook":
		maps.Copy(shown, map[string]any{"event_type": webhook.Ping, "attempts": 0, "last_status_code": nil, "last_error": nil, "attempt_log": []any{}})
	case op.name == "create-signer":
		shown["expires_at"] = nil
	case op.name == "cancel-document":
		maps.Copy(shown, map[string]any{"status": "cancelled", "cancel_reason": "The terms have changed."})
	case op.name == "test-sign":
		maps.Copy(shown, map[string]any{"status": "signed", "signed_at": "2026-03-02T10:02:11.000000+00:00"})
	case op.name == "test-decline":
		maps.Copy(shown, map[string]any{"status": "declined", "decline_reason": "The price is wrong."})
	case op.name == "test-expire":
		shown["status"] = "expired"
	}
}

func showAsDraft(shown map[string]any, sendRequested bool) {
	maps.Copy(shown, map[string]any{"status": "draft", "scan_status": "pending", "page_count": nil, "send_requested": sendRequested})
	signers, _ := shown["signers"].([]any)
	for _, signer := range signers {
		signer.(map[string]any)["expires_at"] = nil
	}
}

// meanings says in one sentence what each code stands for.
var meanings = map[problem.Code]string{
	problem.BadRequest:             "The request cannot be read.",
	problem.ValidationError:        "A value is missing or wrong.",
	problem.Unauthenticated:        "The API key is missing, unknown, expired or revoked.",
	problem.PlanRequired:           "The API needs a paid plan.",
	problem.InsufficientScope:      "The API key lacks a scope.",
	problem.Forbidden:              "This is not allowed.",
	problem.NotFound:               "It does not exist, or belongs to another account or mode.",
	problem.MethodNotAllowed:       "The path does not take this method.",
	problem.Conflict:               "The present state does not allow this.",
	problem.NotReady:               "The file is not ready yet.",
	problem.ScanInfected:           "The file contains malware.",
	problem.ScanFailed:             "The malware scan could not be finished.",
	problem.ConversionFailed:       "The file could not be converted to PDF.",
	problem.PDFUnusable:            "The PDF cannot be read or sealed.",
	problem.FieldOutsideDocument:   "A field lies outside the document's pages.",
	problem.AnchorNotFound:         "A signer's placeholder is not in the file.",
	problem.AnchorScanFailed:       "The file could not be searched for placeholders.",
	problem.QuotaExceeded:          "The monthly quota is used up.",
	problem.PayloadTooLarge:        "The body or the file is too large.",
	problem.RateLimited:            "A rate limit is reached. Wait as long as Retry-After says.",
	problem.IdempotencyKeyRequired: "This route needs an Idempotency-Key header.",
	problem.IdempotencyKeyInvalid:  "The Idempotency-Key is not 1 to 255 printable ASCII characters.",
	problem.IdempotencyKeyReused:   "The Idempotency-Key was used for another request.",
	problem.IdempotencyKeyInUse:    "A request with this Idempotency-Key is still running.",
	problem.WebhookURLRejected:     "Webhooks cannot be sent to this URL.",
	problem.LinkExpired:            "The signing link has expired.",
	problem.DocumentCancelled:      "The signing link's document was cancelled.",
	problem.CodeRequired:           "The signing link needs a one-time code first.",
	problem.CodeWrong:              "The one-time code is wrong.",
	problem.CodeExpired:            "The one-time code has expired, was used, or has no attempts left.",
	problem.TestModeUnavailable:    "No valid certificate is set up for test mode.",
	problem.SealUnavailable:        "No valid seal certificate is set up.",
	problem.Internal:               "Something unexpected went wrong.",
}

// refusalExamples has one example for each code, for the operations to refer to.
func refusalExamples() map[string]*huma.Example {
	examples := map[string]*huma.Example{}
	for _, code := range problem.Codes() {
		body := problem.Problem{
			Type: "about:blank", Title: http.StatusText(code.Status()), Status: code.Status(),
			Code: code, Detail: meanings[code], Instance: topology.APIPrefix + "/documents",
		}
		if code == problem.ValidationError {
			body.Detail = "body.filename: A value is required."
			body.Errors = []problem.InvalidValue{{Loc: []any{"body", "filename"}, Msg: "A value is required.", Type: "missing"}}
		}
		examples[string(code)] = &huma.Example{Summary: meanings[code], Value: body}
	}
	return examples
}
