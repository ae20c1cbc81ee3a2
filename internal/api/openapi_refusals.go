package api

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/topology"
)

// meanings says in one sentence what each code stands for.
func meanings() map[problem.Code]string {
	return map[problem.Code]string{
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
}

// codeTable is Markdown, in order of status.
func codeTable() string {
	rows, meaning := []string{"| Code | Status | Means |", "|---|---|---|"}, meanings()
	codes := problem.Codes()
	slices.SortStableFunc(codes, func(a, b problem.Code) int { return cmp.Compare(a.Status(), b.Status()) })
	for _, code := range codes {
		rows = append(rows, fmt.Sprintf("| `%s` | %d | %s |", code, code.Status(), meaning[code]))
	}
	return strings.Join(rows, "\n")
}

const responsesPath = "#/components/responses/"

// hasOneCode reports whether a status always stands for the same code.
func hasOneCode(status int) bool {
	return len(slices.DeleteFunc(problem.Codes(), func(code problem.Code) bool { return code.Status() != status })) == 1
}

func refusalName(status int) string { return strings.ReplaceAll(http.StatusText(status), " ", "") }

// describeRefusals adds one response for each status, with its most usual code as the example.
func describeRefusals(components *huma.Components) {
	components.Responses = map[string]*huma.Response{}
	meaning := meanings()
	for _, code := range []problem.Code{
		problem.IdempotencyKeyInvalid, problem.Unauthenticated, problem.InsufficientScope, problem.NotFound, problem.Conflict, problem.LinkExpired,
		problem.PayloadTooLarge, problem.ValidationError, problem.RateLimited, problem.Internal, problem.SealUnavailable,
	} {
		status := code.Status()
		shown := problem.Problem{
			Type: "about:blank", Title: http.StatusText(status), Status: status,
			Code: code, Detail: meaning[code], Instance: topology.APIPrefix + "/documents",
		}
		response := &huma.Response{Description: http.StatusText(status)}
		if hasOneCode(status) {
			response.Description = fmt.Sprintf("`%s`: %s", code, meaning[code])
		}
		switch status {
		case http.StatusUnprocessableEntity:
			shown.Detail = "body.filename: A value is required."
			shown.Errors = []problem.InvalidValue{{Loc: []any{"body", "filename"}, Msg: "A value is required.", Type: "missing"}}
		case http.StatusGone:
			shown.Instance = "/sign/..."
		case http.StatusForbidden, http.StatusConflict, http.StatusTooManyRequests:
			response.Headers = map[string]*huma.Header{"Retry-After": header("Seconds to wait, where waiting helps.")}
		}
		response.Content = map[string]*huma.MediaType{
			problem.ContentType: {Schema: components.Schemas.Schema(reflect.TypeFor[problem.Problem](), true, ""), Example: shown},
		}
		components.Responses[refusalName(status)] = response
	}
}

// addRefusals refers to the response of each status, and names the operation's own codes: there for people, and in x-codes for programs.
func addRefusals(described *huma.Operation, codes []problem.Code) {
	codes = slices.Compact(slices.Sorted(slices.Values(codes)))
	described.Extensions = map[string]any{"x-codes": codes}
	byStatus := map[int][]string{}
	for _, code := range codes {
		byStatus[code.Status()] = append(byStatus[code.Status()], "`"+string(code)+"`")
	}
	for status, names := range byStatus {
		response := &huma.Response{Ref: responsesPath + refusalName(status)}
		if !hasOneCode(status) {
			response.Description = strings.Join(names, ", ")
		}
		described.Responses[strconv.Itoa(status)] = response
	}
}
