package document

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// AnchorMembers is what a sender adds to each field whose placeholder has a certain name.
type AnchorMembers struct {
	Label string `json:"label,omitempty"`
	// Required, if set, overrules the placeholder.
	Required *bool `json:"required,omitempty"`
	FieldMembers
}

var (
	errUnusedName = problem.New(problem.AnchorNotFound, "anchor.unused_name")
	errBadMember  = problem.New(problem.AnchorNotFound, "anchor.bad_member")
)

// asInPlaceholder is a name of Anchors.Fields as it is read from a placeholder.
func asInPlaceholder(name string) string { return norm.NFC.String(unspaced(name)) }

// checkMembers refuses what is wrong whatever the placeholders' types turn out to be.
func (a *Anchors) checkMembers() error {
	spelt := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(a.Fields)) {
		if _, err := cleanText(name, MaxFieldName, "anchors", "fields", name); err != nil {
			return err
		}
		if other, taken := spelt[asInPlaceholder(name)]; taken {
			return problem.Invalid(lang.T("anchor.same_name").With(other), "anchors", "fields", name)
		}
		spelt[asInPlaceholder(name)] = name
		if _, err := cleanText(a.Fields[name].Label, MaxName, "anchors", "fields", name, "label"); err != nil {
			return err
		}
		if _, err := cleanOptions(a.Fields[name].Options); err != nil {
			return problem.Within(err, "anchors", "fields", name)
		}
	}
	return nil
}

// checkNamesUsed refuses members that would go unheeded.
func (a *Anchors) checkNamesUsed(hits []Hit) error {
	used := map[string]bool{}
	for _, hit := range hits {
		asked, ok := hit.read()
		if !ok {
			return nil // this one may have the name, and is refused in its turn
		}
		used[asked.name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(a.Fields)) {
		if written := asInPlaceholder(name); written == "" || !used[written] {
			return errUnusedName.With(name)
		}
	}
	return nil
}

// spec describes the field that a placeholder asks for, apart from its box.
func (a *Anchors) spec(asked request) FieldSpec {
	name, further := asked.name, AnchorMembers{}
	for given, members := range a.Fields {
		if asked.name != "" && asInPlaceholder(given) == asked.name {
			name, further = given, members
		}
	}
	spec := FieldSpec{Type: asked.fieldType, Label: further.Label, Optional: asked.optional, FieldMembers: further.FieldMembers}
	spec.Name, spec.Option = name, cmp.Or(asked.option, further.Option)
	if further.Required != nil {
		spec.Optional = !*further.Required
	}
	return spec
}

func (a *Anchors) sameMembers(other *Anchors) bool {
	return maps.EqualFunc(a.Fields, other.Fields, func(mine, theirs AnchorMembers) bool { return reflect.DeepEqual(mine, theirs) })
}

// badMember words the refusal of a field as that of its placeholder, since no place in the request names it.
func (h Hit) badMember(refusal error) error {
	faults := problem.From(refusal).Faults
	if len(faults) == 0 {
		return refusal
	}
	var member string
	for _, step := range faults[0].Place {
		if _, isName := step.(string); isName {
			member = fmt.Sprint(step)
		}
	}
	return errBadMember.With(h.name(), member, faults[0].Message)
}

// checkPlaced refuses a placeholder whose field does not go with the others of its name.
func (d *Document) checkPlaced(placed []Field, hits []Hit) error {
	err := checkQuestions(slices.Concat(d.Fields, placed))
	if !problem.Is(err, problem.ValidationError) {
		return err
	}
	if i, _ := problem.From(err).Faults[0].Place[1].(int); i >= len(d.Fields) {
		return hits[i-len(d.Fields)].badMember(err)
	}
	return err
}
