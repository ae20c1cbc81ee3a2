package api

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/trigger/jsonin"
)

// captured returns the first group of each match in a package's source, without its tests.
func captured(t *testing.T, pkg, pattern string) (found []string) {
	for _, name := range orFatal(filepath.Glob("../" + pkg + "/*.go"))(t) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(orFatal(os.ReadFile(name))(t), -1) {
			found = append(found, string(match[1]))
		}
	}
	return found
}

func wantSet(t *testing.T, name string, want []string) {
	t.Helper()
	set := sets()[name]
	if set == nil {
		t.Fatalf("there is no set %s", name)
	}
	got := slices.Sorted(slices.Values(each(set.Enum, func(value any) string { return fmt.Sprint(value) })))
	if want = slices.Compact(slices.Sorted(slices.Values(want))); !slices.Equal(got, want) {
		t.Errorf("%s has %v, and the code has %v", name, got, want)
	}
}

func TestASetHasEveryConstantOfItsType(t *testing.T) {
	for _, set := range []struct{ name, pkg, goType, neverShown string }{
		{"Mode", "account", "Mode", ""},
		{"Scope", "account", "Scope", ""},
		{"DocumentStatus", "document", "Status", ""},
		{"ScanStatus", "document", "ScanStatus", ""},
		{"SignerStatus", "document", "SignerStatus", ""},
		{"SignerAction", "document", "Action", ""},
		{"Delivery", "document", "Delivery", ""},
		{"Verification", "document", "Verification", ""},
		{"AttachmentStatus", "document", "AttachmentStage", "dropped"},
		{"AuditEvent", "document", "EventType", "draft.typed upload.changed language.chosen"},
		{"BatchStatus", "batch", "Status", "storing"},
		{"BatchRowStatus", "batch", "RowStatus", ""},
		{"DeliveryStatus", "webhook", "Status", ""},
		{"AttemptFailure", "remote/post", "Cause", ""},
		{"CommentKind", "pdf", "CommentKind", ""},
		{"SealedKind", "pdf/record", "Kind", "audit_report"},
		{"VisitorMailStatus", "app/publiclinks", "MailState", ""},
	} {
		declared := captured(t, set.pkg, `\w +`+set.goType+` += "(.+?)"`)
		wantSet(t, set.name, slices.DeleteFunc(declared, func(value string) bool { return slices.Contains(strings.Fields(set.neverShown), value) }))
	}
	wantSet(t, "InvalidValueType", captured(t, "trigger/jsonin", `(?:\.add|refuse)\([^"\n]*"(\w+)"`))
	wantSet(t, "MailTrouble", captured(t, "document", `Mail(?:Delayed|Failed|Bounced): "(\w+)"`))
	wantSet(t, "EventType", each(events(), func(e event) string { return string(e.name) }))
}

func TestWhatARequestIsCheckedAgainstIsItsSet(t *testing.T) {
	schemas := jsonin.NewRegistry()
	for _, body := range bodies() {
		schemas.Schema(body, true, "")
	}
	for name := range schemas.Map() {
		for _, field := range reflect.VisibleFields(schemas.TypeFromRef(schemasPath + name)) {
			if checked, found := field.Tag.Lookup("enum"); found {
				wantSet(t, field.Tag.Get("set"), strings.Split(checked, ","))
			}
		}
	}
}

func TestTheDescriptionSuitsGeneratorsAndReaders(t *testing.T) {
	var whole map[string]any
	if err := json.Unmarshal(orFatal(OpenAPI("https://sign.example.com", "svc"))(t), &whole); err != nil {
		t.Fatal(err)
	}
	isSet, isPlace := regexp.MustCompile(`^/components/schemas/\w+$`), regexp.MustCompile(`/properties/(x|y|width|height|page_width|page_height)$`)
	eachObject(whole, "", func(pointer string, object map[string]any) {
		description, _ := object["description"].(string)
		responses, _ := object["responses"].(map[string]any)
		switch {
		case object["default"] != nil:
			t.Errorf("%s has a default, so generators make it mandatory: say it in the description", pointer)
		case object["enum"] != nil && object["type"] == "string" && !isSet.MatchString(pointer):
			t.Errorf("%s has an enum without a name: give it the tag set", pointer)
		case isPlace.MatchString(pointer) && !strings.Contains(description, "points"):
			t.Errorf("%s does not say its unit", pointer)
		case object["operationId"] == nil:
		case description == "" || object["summary"] == nil:
			t.Errorf("%s lacks a summary or a description", pointer)
		case !slices.ContainsFunc([]string{"200", "201", "202", "204", "2XX", "302"}, func(status string) bool { return responses[status] != nil }):
			t.Errorf("%s has no answer for a success", pointer)
		}
	})
}

func TestTheDescriptionFollowsTheOperatorsPrefix(t *testing.T) {
	const base = "https://sign.example.com/svc_1"
	described := string(orFatal(OpenAPI(base, "acme"))(t))
	for _, want := range []string{`"name":"Acme-Signature"`, "{{acme:signature:1}}", "acme_whsec_", base + "/api/v1"} {
		if !strings.Contains(described, want) {
			t.Errorf("the description lacks %s", want)
		}
	}
	if left := regexp.MustCompile(`(?i).{0,20}svc.{0,20}`).FindString(strings.ReplaceAll(described, base, "")); left != "" {
		t.Errorf("the description still has %s", left)
	}
}
