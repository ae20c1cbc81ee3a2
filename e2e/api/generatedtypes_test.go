package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/local/tooltest"
)

// notOfTheAPI holds a member of each piece of JSON in the docs that belongs to something else: the dev clock, a command's output, a setting.
var notOfTheAPI = []string{"advance_seconds", "now", "account", "erased_at", "current", "optionalClaims", "en", "job_title"}

// typesPrelude also shows that the compiler refuses what is wrong, and narrows an event by its type.
const typesPrelude = `import type { components, operations } from "./types";
type S = components["schemas"];
declare const computed: any;
// @ts-expect-error
({ email: "a@example.com", language: "xx" }) satisfies S["SignerCreateIn"];
// @ts-expect-error
({ filename: "a.pdf", delivery: "pigeon" }) satisfies S["DocumentUploadIn"];
// @ts-expect-error
({ filename: "a.pdf", expiry: 3 }) satisfies S["DocumentUploadIn"];
declare const event: S["WebhookEvent"];
if (event.type === "document.failed") event.data.failure_code satisfies S["ErrorCode"];
if (event.type === "signer.signed") event.data.signer_id satisfies string;
// @ts-expect-error
if (event.type === "webhook.ping") event.data.document_id;`

// typeCheck is one example with the types of which it must have at least one.
type typeCheck struct {
	place string
	value any
	types []string
}

func TestEveryExampleCompilesAgainstGeneratedTypes(t *testing.T) {
	t.Parallel()
	const file = "../../docs/openapi.json"
	text, err := os.ReadFile(file)
	rig.Must(t, err)
	d := &description{t: t, whole: jsonValue(t, text).(rig.J)}
	checks := slices.Concat(d.checksOfTheDocs(), d.checksOfItsOwnExamples())

	lines, firstLines := strings.Split(typesPrelude, "\n"), make([]int, len(checks))
	preludeLines := len(lines)
	for i, check := range checks {
		literal, err := json.Marshal(check.value)
		rig.Must(t, err)
		firstLines[i] = len(lines) + 1
		for _, typ := range check.types {
			lines = append(lines, fmt.Sprintf("{ const example: %s = %s; }", typ, strings.ReplaceAll(string(literal), `"`+computed+`"`, "computed")))
		}
	}
	errors := compileAgainst(t, file, strings.Join(lines, "\n"))
	for line := range preludeLines + 1 {
		if errors[line] != "" {
			t.Errorf("outside the examples, at line %d: %s", line, errors[line])
		}
	}
	for i, check := range checks {
		var refusals []string
		for j, typ := range check.types {
			if message := errors[firstLines[i]+j]; message != "" {
				refusals = append(refusals, typ+": "+message)
			}
		}
		if len(refusals) == len(check.types) {
			t.Errorf("%s fits no type. If it is not of the API, name one of its members in notOfTheAPI.\n%v\n%s", check.place, check.value, strings.Join(refusals, "\n"))
		}
	}
}

// compileAgainst generates types with default settings, and returns a program's errors by line. Those of other files are at line 0.
func compileAgainst(t *testing.T, description, program string) map[int]string {
	folder, tools := t.TempDir(), tooltest.Find(t, "PARAPH_NODE_TOOLS", "npm/node_modules/.bin")
	description, err := filepath.Abs(description)
	rig.Must(t, err)
	rig.Must(t, os.WriteFile(filepath.Join(folder, "examples.ts"), []byte(program), 0o600))
	run := func(tool string, arguments ...string) ([]byte, error) {
		command := exec.CommandContext(t.Context(), filepath.Join(tools, tool), arguments...)
		command.Dir = folder
		return command.CombinedOutput()
	}
	if output, err := run("openapi-typescript", description, "--output", "types.ts"); err != nil {
		t.Fatalf("openapi-typescript: %v\n%s", err, output)
	}
	output, err := run("tsc", "--strict", "--noEmit", "--pretty", "false", "--lib", "es2022", "examples.ts")
	errors := map[int]string{}
	for _, match := range regexp.MustCompile(`(?m)^(?:examples\.ts\((\d+),\d+\): )?(\S.*)`).FindAllSubmatch(output, -1) {
		line, _ := strconv.Atoi(string(match[1]))
		errors[line] += string(match[2])
	}
	if err != nil && len(errors) == 0 {
		t.Fatalf("tsc: %v", err)
	}
	return errors
}

func (d *description) checksOfItsOwnExamples() (checks []typeCheck) {
	const jsonType = "application/json"
	for _, part := range []string{"paths", "webhooks"} {
		for route := range d.at(part) {
			for method := range d.at(part, route) {
				id := d.at(part, route, method)["operationId"].(string)
				if body := d.at(part, route, method, "requestBody", "content", jsonType); body != nil {
					checks = append(checks, typeCheck{id, body["example"], []string{fmt.Sprintf(`NonNullable<operations[%q]["requestBody"]>["content"][%q]`, id, jsonType)}})
				}
				for status := range d.at(part, route, method, "responses") {
					if shown := d.at(part, route, method, "responses", status, "content", jsonType, "examples", "example"); shown != nil {
						value := d.at("components", "examples", path.Base(shown["$ref"].(string)))["value"]
						checks = append(checks, typeCheck{id + " " + status, value, []string{fmt.Sprintf(`operations[%q]["responses"][%s]["content"][%q]`, id, status, jsonType)}})
					}
				}
			}
		}
	}
	return checks
}

func (d *description) checksOfTheDocs() (checks []typeCheck) {
	pages, err := filepath.Glob("../../docs/*.md")
	rig.Must(d.t, err)
	for _, name := range append(pages, "../../README.md", "../../internal/api/reference/guide.html") {
		page, err := os.ReadFile(name)
		rig.Must(d.t, err)
		for _, example := range examplesIn(strings.TrimPrefix(name, "../../"), string(page)) {
			value, err := example.value()
			if err != nil {
				d.t.Errorf("%s is no JSON: %v\n%s", example.place, err, example.text)
				continue
			}
			list, isList := value.([]any)
			object, _ := value.(rig.J)
			if isList && len(list) > 0 {
				object, _ = list[0].(rig.J)
			}
			if !slices.ContainsFunc(notOfTheAPI, func(member string) bool { return object[member] != nil }) {
				checks = append(checks, typeCheck{example.place, value, d.typesFor(example, object, isList)})
			}
		}
	}
	return checks
}

// typesFor picks the types that have all of an example's members: those of its route if it names one, else those of requests, else those of answers.
// The docs may shorten an answer.
func (d *description) typesFor(example docExample, object rig.J, isList bool) []string {
	var requests, answers []string
	for _, name := range slices.Sorted(maps.Keys(d.at("components", "schemas"))) {
		members := d.at("components", "schemas", name, "properties")
		if members == nil || slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(member string) bool { return members[member] == nil }) {
			continue
		}
		typ, isRequest := fmt.Sprintf("S[%q]", name), strings.HasSuffix(name, "In")
		switch {
		case isList && !isRequest:
			answers = append(answers, typ+"[]")
		case isList || example.sent && (!isRequest || !d.takes(example.path, name)):
		case isRequest && example.partial:
			requests = append(requests, "Partial<"+typ+">")
		case isRequest:
			requests = append(requests, typ)
		default:
			answers = append(answers, "Partial<"+typ+">")
		}
	}
	if len(requests) > 0 {
		return requests
	}
	return answers
}

// takes reports whether a route with this ending has the schema as its body.
func (d *description) takes(ending, schema string) bool {
	for route := range d.at("paths") {
		for method := range d.at("paths", route) {
			body := d.at("paths", route, method, "requestBody", "content", "application/json", "schema")
			if strings.HasSuffix(route, ending) && body["$ref"] == "#/components/schemas/"+schema {
				return true
			}
		}
	}
	return false
}

func TestEachWayOfWritingAnExampleIsFound(t *testing.T) {
	t.Parallel()
	page := strings.ReplaceAll(`Send ´{"a": 1}´, or ´{"rows": [...]}´.
´´´json
"b": [2]
´´´
´´´http
POST / HTTP/1.1

{"c": 3}
´´´
´´´sh
place='"d": '$id
api "$draft/send" -H 'Content-Type: application/json' \
  -d "{$place"', "e": "'"$name"'"}' | jq '{status}'
jq '{f: .fields[0].id, g: true}' | curl "$link" -d @-
curl "$link/entries" --json "{\"h\": $(wc -c < id.pdf)}"
´´´
<pre>api /documents \
  -d '{"i": 4}'</pre>
`, "´", "`")
	var got []string
	for _, example := range examplesIn("page", page) {
		value, err := example.value()
		rig.Must(t, err)
		got = append(got, fmt.Sprint(example.place, example.path, " ", value))
	}
	want := []string{
		"page:2 map[b:[2]]", "page:5 map[c:3]", "page:10/send map[d:$computed e:$computed]", "page:10/entries map[h:$computed]",
		"page:10 map[f:$computed g:true]", "page:17/documents map[i:4]", "page:1 map[a:1]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("found %q", got)
	}
}
