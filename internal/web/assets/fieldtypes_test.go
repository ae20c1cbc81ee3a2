package assets

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/paraph/paraph/internal/document"
)

// sharedColumns are what both tables say of a field type.
type sharedColumns struct {
	Input                                 document.Input
	Look                                  document.Look
	Control                               document.Control
	Members, Needs                        []document.Member
	CanBeOptional, Repeats, AsksIfUnknown bool
}

type browserRow struct {
	sharedColumns
	Size            document.Size
	Suggests, Shows string
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := files.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func browserRows(t *testing.T) map[document.FieldType]browserRow {
	t.Helper()
	literal := regexp.MustCompile(`(?s)const fieldTypes = (\{.*?),\n\};`).FindSubmatch(read(t, "field-types.js"))
	if literal == nil {
		t.Fatal("field-types.js has no table")
	}
	quoted := regexp.MustCompile(`(\w+):`).ReplaceAll(literal[1], []byte(`"$1":`))
	decoder := json.NewDecoder(bytes.NewReader(append(quoted, '}')))
	decoder.DisallowUnknownFields()
	var rows map[document.FieldType]browserRow
	if err := decoder.Decode(&rows); err != nil {
		t.Fatalf("reading the table in field-types.js: %v", err)
	}
	return rows
}

func TestTheBrowserHasTheServersFieldTypes(t *testing.T) {
	rows := browserRows(t)
	for _, rules := range document.FieldTypes() {
		want := sharedColumns{rules.Input, rules.Look, rules.Control, rules.Members, rules.Needs, rules.CanBeOptional, rules.Repeats, rules.AsksIfUnknown}
		if got := rows[rules.Type].sharedColumns; fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s is %+v in the browser, and %+v on the server", rules.Type, got, want)
		}
	}
	for name := range rows {
		if _, err := name.Rules(); err != nil {
			t.Errorf("only the browser has %s", name)
		}
	}
}

func TestEveryFieldTypeHasACompleteRowInTheBrowser(t *testing.T) {
	faces := read(t, "sign-entry.css")
	for name, row := range browserRows(t) {
		for what, holds := range map[string]bool{
			"a size":                              row.Size.Width >= 1 && row.Size.Height >= 1,
			"a suggestion just if handwritten":    (row.Suggests != "") == (row.Input == document.HandwritingInput),
			"something to show just if automatic": (row.Shows != "") == (row.Input == document.NoInput),
			"a typeface for its look":             row.Input == document.TickInput || bytes.Contains(faces, []byte("--face-"+row.Look+":")),
		} {
			if !holds {
				t.Errorf("the row of %s needs %s", name, what)
			}
		}
	}
}
