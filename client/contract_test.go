package client_test

import (
	"encoding/json"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/client"
)

// methods names the client's method for each operation of the OpenAPI document.
var methods = map[string]string{
	"get-current-key":     "CurrentKey",
	"list-documents":      "Documents",
	"create-document":     "CreateDraft",
	"create-and-send":     "CreateAndSend",
	"get-document":        "Document",
	"delete-document":     "DeleteDocument",
	"complete-upload":     "Complete",
	"send-document":       "Send",
	"download-document":   "DownloadLink",
	"download-sealed":     "DownloadSealed",
	"get-audit-trail":     "AuditTrail",
	"get-audit-report":    "AuditReport",
	"get-form":            "Form",
	"list-fields":         "Fields",
	"create-field":        "AddField",
	"update-field":        "UpdateField",
	"delete-field":        "DeleteField",
	"get-values":          "Values",
	"list-signers":        "Signers",
	"create-signer":       "AddSigner",
	"reorder-signers":     "ReorderSigners",
	"create-signing-link": "SigningLink",
	"resend-invitation":   "Resend",

	"cancel-document":     "Cancel",
	"update-signer":       "UpdateSigner",
	"delete-signer":       "DeleteSigner",
	"reopen-signer":       "Reopen",
	"get-certificate":     "Certificate",
	"download-attachment": "Attachment",
	"get-evidence":        "Evidence",
	"test-sign":           "TestSign",
	"test-decline":        "TestDecline",
	"test-expire":         "TestExpire",
	"test-code":           "TestCode",

	"create-template":  "CreateTemplate",
	"list-templates":   "Templates",
	"get-template":     "Template",
	"replace-template": "ReplaceTemplate",
	"delete-template":  "DeleteTemplate",
	"send-template":    "SendTemplate",

	"create-public-link": "CreatePublicLink",
	"get-public-link":    "PublicLink",
	"delete-public-link": "DeletePublicLink",

	"create-batch":      "CreateBatch",
	"list-batches":      "Batches",
	"get-batch":         "Batch",
	"stop-batch":        "StopBatch",
	"get-batch-results": "BatchResults",

	"create-webhook":        "CreateWebhook",
	"list-webhooks":         "Webhooks",
	"get-webhook":           "Webhook",
	"update-webhook":        "UpdateWebhook",
	"delete-webhook":        "DeleteWebhook",
	"rotate-webhook-secret": "RotateWebhookSecret",
	"test-webhook":          "PingWebhook",
	"list-deliveries":       "WebhookDeliveries",
	"retry-delivery":        "RetryWebhookDelivery",
}

// coveredOtherwise lists the members that need no field, and what stands for each.
var coveredOtherwise = []string{
	"DownloadOut.download_url",   // the same as url
	"SignerReorderIn.signer_ids", // an argument
	"SigningLinkIn.keep",         // CurrentLink
	"MarkIn.field_id",            // id
	"MarkIn.upload_url",          // ignored
	"MarkIn.upload_headers",      // ignored
	"MarkIn.upload_expires_at",   // ignored
	"BatchIn.rows",               // an argument
	"CancelIn.reason",            // an argument
	"TestDeclineIn.reason",       // an argument
}

type schema struct {
	Ref        string `json:"$ref"`
	Items      *schema
	Enum       []string
	Properties map[string]schema
}

type payload struct {
	Content map[string]struct{ Schema schema }
}

func (p payload) schema() schema { return p.Content["application/json"].Schema }

type contract struct {
	Paths map[string]map[string]struct {
		OperationID string
		Security    []any
		RequestBody payload
		Responses   map[string]payload
	}
	Components struct{ Schemas map[string]schema }
}

func TestClientHasEveryOperationAndMemberOfTheOpenAPIDocument(t *testing.T) {
	text, err := os.ReadFile("../docs/openapi.json")
	if err != nil {
		t.Fatal(err)
	}
	var api contract
	if err := json.Unmarshal(text, &api); err != nil {
		t.Fatal(err)
	}
	operations := 0
	for _, item := range api.Paths {
		for _, operation := range item {
			if len(operation.Security) == 0 { // a link is the credential
				continue
			}
			operations++
			method, ok := reflect.TypeFor[*client.Client]().MethodByName(methods[operation.OperationID])
			if !ok {
				t.Errorf("the client has no method for %s", operation.OperationID)
				continue
			}
			api.expectMembers(t, operation.RequestBody.schema(), inputOf(method.Type))
			for status, response := range operation.Responses {
				if strings.HasPrefix(status, "2") {
					api.expectMembers(t, response.schema(), method.Type.Out(0))
				}
			}
		}
	}
	if operations != len(methods) {
		t.Errorf("the API has %d operations and the client %d", operations, len(methods))
	}
	api.expectMembers(t, schema{Ref: "Problem"}, reflect.TypeFor[client.Error]())
}

// inputOf returns the struct that a method takes, or an empty one.
func inputOf(method reflect.Type) reflect.Type {
	for parameter := range method.Ins() {
		if parameter.Kind() == reflect.Struct {
			return parameter
		}
	}
	return reflect.TypeFor[struct{}]()
}

func (api contract) expectMembers(t *testing.T, s schema, holder reflect.Type) {
	t.Helper()
	for holder.Kind() == reflect.Pointer || holder.Kind() == reflect.Slice {
		holder = holder.Elem()
	}
	for s.Items != nil {
		s = *s.Items
	}
	name := path.Base(s.Ref)
	if s.Ref != "" {
		if s = api.Components.Schemas[name]; len(s.Properties) == 0 && len(s.Enum) == 0 {
			t.Errorf("the schema %s has no members", name)
		}
	}
	for member, inner := range s.Properties {
		if field := fieldFor(holder, member); field != nil {
			api.expectMembers(t, inner, field)
		} else if !slices.Contains(coveredOtherwise, name+"."+member) {
			t.Errorf("%s drops %s.%s", holder, name, member)
		}
	}
}

func fieldFor(holder reflect.Type, member string) reflect.Type {
	if holder.Kind() == reflect.Map {
		return holder.Elem()
	}
	if holder.Kind() != reflect.Struct {
		return nil
	}
	for _, field := range reflect.VisibleFields(holder) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == member {
			return field.Type
		}
	}
	return nil
}
