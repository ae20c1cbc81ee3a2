package document

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

func specOf(t FieldType, m FieldMembers) FieldSpec {
	return FieldSpec{Type: t, FieldMembers: m, Box: Box{Page: 1, Width: 100, Height: 20}}
}

// draftOf gives one signer without a name these fields, whose ids are their places.
func draftOf(specs ...FieldSpec) (*Document, error) {
	d := &Document{Status: Draft}
	if _, err := d.AddSigner(SignerSpec{Email: "signer@example.com", Fields: specs}, nil); err != nil {
		return nil, err
	}
	for i := range d.Fields {
		d.Fields[i].ID = itoa(i)
	}
	return d, checkQuestions(d.Fields)
}

func TestMembersThatBreakARuleAreRefused(t *testing.T) {
	type m = FieldMembers
	sizes := []string{"S", "M"}
	for cause, specs := range map[string][]FieldSpec{
		"signature takes no value":      {specOf(Signature, m{Value: "x"})},
		"custom_text takes no min":      {specOf(CustomText, m{Min: "1"})},
		"choice needs options":          {specOf(Choice, m{})},
		"radio needs name":              {specOf(Radio, m{Option: "a"})},
		"options.1: An option":          {specOf(Choice, m{Options: []string{"S", " S"}})},
		"value: Expected one of":        {specOf(Choice, m{Options: sizes, Value: "L"})},
		"value: Expected a date":        {specOf(DateInput, m{Value: "2027-02-30"})},
		"takes true or false":           {specOf(Checkbox, m{Value: "yes"})},
		"takes a string":                {specOf(CustomText, m{Checked: true})},
		"max: The value must be at":     {specOf(Number, m{Min: "10", Max: "9.5"})},
		"of type number":                {specOf(Number, m{Name: "a"}), specOf(CustomText, m{Name: "a"})},
		"disagree on options":           {specOf(Choice, m{Name: "a", Options: sizes}), specOf(Choice, m{Name: "a", Options: sizes[:1]})},
		"disagree on min":               {specOf(Number, m{Name: "a", Max: "1"}), specOf(Number, m{Name: "a", Min: "2"})},
		"disagree on value":             {specOf(Radio, m{Name: "a", Option: "x", Checked: true}), specOf(Radio, m{Name: "a", Option: "y", Checked: true})},
		"has this option":               {specOf(Radio, m{Name: "a", Option: "x"}), specOf(Radio, m{Name: "a", Option: "x"})},
		"option of none of its buttons": {specOf(Radio, m{Name: "a", Option: "x", Value: "y"})},
	} {
		if _, err := draftOf(specs...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestANumberKeepsItsDigits(t *testing.T) {
	rules, _ := Number.Rules()
	for typed, want := range map[string]string{
		" 1234.50 ": "1234.50", "+.5": "0.5", "007": "7", "-0.0": "0.0", "5.": "5", "-3": "-3", "9007199254740992.1": "9007199254740992.1",
		"9007199254740992.2": "", "1e3": "", "1,5": "", "1.2.3": "", "-": "", "--1": "", "NaN": "", "1 000": "",
	} {
		if got, err := (FieldMembers{Max: "9007199254740992.1"}).cleanValue(rules, typed); got != want || (err != nil) != (want == "") {
			t.Errorf("%q becomes %q, %v", typed, got, err)
		}
	}
}

func TestEntriesBecomeValues(t *testing.T) {
	type m = FieldMembers
	specs := []FieldSpec{
		specOf(CustomText, m{Name: "city"}), specOf(CustomText, m{Name: "city", Value: "Bonn", MaxLength: 5}),
		specOf(Radio, m{Name: "pay", Option: "card", Checked: true}), specOf(Radio, m{Name: "pay", Option: "cash"}),
		specOf(Checkbox, m{Checked: true}), specOf(Number, m{Value: "1.50", ReadOnly: true}), specOf(SignerName, m{}), specOf(SignerName, m{}),
	}
	specs[0].Optional, specs[1].Optional, specs[4].Optional = true, true, true
	d, err := draftOf(specs...)
	if err != nil {
		t.Fatal(err)
	}
	signer := &d.Signers[0]
	outcome := func(entered []Mark) string {
		marks, err := d.CleanMarks(signer.ID, entered, func(_ []Field, m Mark) (Mark, error) { return m, nil })
		if err != nil {
			return err.Error()
		}
		filled, _ := d.Filled(signer, marks)
		values, _ := Values(filled)
		var all []any
		for _, v := range values {
			all = append(all, v.Value)
		}
		return fmt.Sprint(all)
	}
	if got := outcome(nil); !strings.Contains(got, "(6): The field “Name”") {
		t.Errorf("without a name: %s", got)
	}
	for want, entered := range map[string][]Mark{
		"[Bonn Bonn card true 1.50 Ada Ada]":    {{FieldID: "3"}, {FieldID: "5", Text: "1.50"}},
		"[Ulm Ulm cash true 1.50 Ada Ada]":      {{FieldID: "0", Text: "Ulm"}, {FieldID: "3", Checked: true}},
		"[<nil> <nil> card false 1.50 Ada Ada]": {{FieldID: "0"}, {FieldID: "4"}},
		"fields.0.text (0)":                     {{FieldID: "0", Text: "Berlin"}},
		"(1): “city” has another value":         {{FieldID: "0", Text: "Ulm"}, {FieldID: "1", Text: "Bonn"}},
		"(3): Only one option":                  {{FieldID: "2", Checked: true}, {FieldID: "3", Checked: true}},
		"Nothing is chosen for “pay”":           {{FieldID: "2"}},
		"(5): The sender has set":               {{FieldID: "5", Text: "2"}},
	} {
		if got := outcome(append(entered, Mark{FieldID: "7", Text: "Ada"})); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDatesAreWrittenInTheDocumentsFormat(t *testing.T) {
	for format, want := range map[DateFormat]string{"": "2027-03-02", "dmy": "02.03.2027", "dmy_slash": "02/03/2027", "mdy": "03/02/2027", "long": "2. März 2027"} {
		d := &Document{Details: Details{DateFormat: format}}
		if got := d.Fill(Field{Type: DateInput}, Mark{Text: "2027-03-02"}, lang.German).Text(); got != want {
			t.Errorf("%q gives %q", format, got)
		}
	}
}

func TestEveryFieldOfADraftCanOfferOneLongList(t *testing.T) {
	var countries []string
	for i := range 250 {
		countries = append(countries, fmt.Sprint("Republic number ", i))
	}
	var specs []FieldSpec
	for i := range MaxFields {
		spec := specOf(Choice, FieldMembers{Name: fmt.Sprintf("%064d", i), Options: countries, Value: countries[i%250]})
		spec.Label, spec.Box = strings.Repeat("Label ", 20), Box{1, 123.45678901234, 123.45678901234, 123.45678901234, 12.345678901234}
		specs = append(specs, spec)
	}
	d, err := draftOf(specs...)
	if err != nil {
		t.Fatal(err)
	}
	var read Document
	if encoded, _ := json.Marshal(d); json.Unmarshal(encoded, &read) != nil || !reflect.DeepEqual(read.Fields, d.Fields) {
		t.Error("the fields do not come back as they were stored")
	}
}
