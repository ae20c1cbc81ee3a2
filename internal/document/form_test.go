package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFormsOfSeveralFilesShareNoName(t *testing.T) {
	long := strings.Repeat("page.", 20)
	text := func(name, value string) FormField { return FormField{Name: name, Type: CustomText, Text: value} }
	form := NewForm([][]FormField{
		{text("city", ""), text("city", "Ulm"), {Name: "city", Type: Checkbox}, text("", ""), text("", "")},
		{text("city", ""), text("a"+long+"zip", ""), text("b"+long+"zip", "")},
	})
	var got []string
	for _, f := range form.Fields[:6] {
		got = append(got, f.Name+"="+f.Text)
	}
	if want := []string{"city=Ulm", "city=Ulm", "city (2)=", "unnamed=", "unnamed (2)=", "city (3)="}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	a, b := form.Fields[6], form.Fields[7]
	if a.Name == b.Name || utf8.RuneCountInString(a.Name) != MaxFieldName || !strings.HasSuffix(a.Name, ".zip") || a.Label != "zip" {
		t.Errorf("got %+v and %+v", a, b)
	}
	changes, err := (&FormUse{Fields: map[string]FormChange{"a" + long + "zip": {Signer: 2}}}).byName(form.Fields)
	if err != nil || changes[a.Name].Signer != 2 {
		t.Errorf("by the full name: %v, %v", changes, err)
	}
}

func TestAFormPastTheLimitsStillGivesValidFieldsOrSaysWhyNot(t *testing.T) {
	var many []string
	for i := range MaxOptions + 1 {
		many = append(many, fmt.Sprint(i))
	}
	layout := &Layout{Form: NewForm([][]FormField{{
		{Name: "long", Type: Choice, Options: many, Text: "7", Label: strings.Repeat("a", 2*MaxName)},
		{Name: "twins", Type: Radio, Option: "Yes"},
		{Name: "twins", Type: Radio, Option: "Yes", Text: "Yes"},
		{Name: "total", Type: CustomText, ReadOnly: true},
	}})}
	specs, err := layout.FormSpecs()
	if err != nil || len(specs) != 3 {
		t.Fatalf("got %+v, %v", specs, err)
	}
	if list := specs[0]; list.Type != CustomText || list.Value != "7" || utf8.RuneCountInString(list.Label) != MaxName {
		t.Errorf("the list became %+v", list)
	}
	if specs[1].Value != "Yes (2)" || specs[2].Option != "Yes (2)" {
		t.Errorf("the buttons became %+v", specs[1:])
	}
	layout.Form.Fields = slices.Repeat(layout.Form.Fields[:1], MaxFields+1)
	if _, err := layout.FormSpecs(); err == nil || !strings.Contains(err.Error(), "501") {
		t.Errorf("got %v", err)
	}
}

func TestTheWorkingFileFollowsTheFieldsOfTheForm(t *testing.T) {
	layout := &Layout{Form: &Form{ShownSHA256: "shown", BlankSHA256: "blank"}}
	d := &Document{Preparation: Preparation{WorkingSHA256: "shown"}}
	for i, step := range []struct {
		form   *FormBox
		want   string
		events int
	}{{nil, "shown", 0}, {&FormBox{}, "blank", 1}, {&FormBox{}, "blank", 0}, {nil, "shown", 1}} {
		d.Fields = []Field{{FieldMembers: FieldMembers{Form: step.form}}}
		if events := d.matchWorkingFile(layout); len(events) != step.events || d.Preparation.WorkingSHA256 != step.want {
			t.Errorf("step %d: %v, %s", i, events, d.Preparation.WorkingSHA256)
		}
	}
}
