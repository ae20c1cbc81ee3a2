package api

import (
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/paraph/paraph/internal/webhook"
)

// example puts a whole value together from the examples of its members.
// A request leaves out the optional members that have none; a response shows them as null.
func example(schemas huma.Registry, schema *huma.Schema, isRequest bool) any {
	switch {
	case schema.Ref != "":
		return example(schemas, schemas.SchemaFromRef(schema.Ref), isRequest)
	case len(schema.OneOf) > 0 && schema.OneOf[0].Ref != "":
		return example(schemas, schema.OneOf[0], isRequest)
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
		if name == "more_files" || name == "more_uploads" { // whoever copied them would be left waiting for a second upload
			continue
		}
		value, always := example(schemas, member, isRequest), !isRequest && slices.Contains(schema.Required, name)
		if value == nil && always && member.Type == huma.TypeObject && !member.Nullable {
			value = map[string]any{}
		}
		if value == nil && always && member.Type == huma.TypeArray && !member.Nullable {
			value = []any{}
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
