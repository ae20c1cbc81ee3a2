package document

import (
	"maps"
	"slices"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// Slot is a name that a use can give a value.
type Slot struct {
	// RuledField is the first field of that name. For a group of buttons, Options lists them and Value is the chosen one.
	RuledField
	// Role is that field's.
	Role string
}

// Slots lists what a use can give values, each name once, in the order of the roles and then of their fields.
func (t Template) Slots() (slots []Slot) {
	for _, role := range t.Signers {
		ruled, _ := t.RuledFieldsOf(role.ID) // a field of an unknown type fails the use itself
		for _, f := range ruled {
			if !f.takesValue() || slices.ContainsFunc(slots, func(s Slot) bool { return s.Name == f.Name }) {
				continue
			}
			if f.Rules.OneOfGroup() {
				f.Options = nil
				for _, button := range Sharing(ruled, f) {
					f.Options = append(f.Options, button.Option)
				}
			}
			slots = append(slots, Slot{f, role.Name})
		}
	}
	return slots
}

func (f Field) takesValue() bool {
	rules, err := f.Type.Rules()
	return err == nil && f.Name != "" && rules.Takes(ValueMember)
}

func (d *Document) valueNames() (names []string) {
	for _, f := range d.Fields {
		if f.takesValue() && !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// setValues gives the fields of each name their starting value, and names every value that is wrong.
// A name counts in any case, unless fields differ in nothing else. The layout and the setter can be nil.
func (d *Document) setValues(values map[string]any, layout *Layout, setter Typesetter) error {
	if len(values) > MaxFields {
		return problem.Invalid(textTooMany.With(MaxFields), "values")
	}
	var errs []error
	names, taken := d.valueNames(), map[string]bool{}
	for _, given := range slices.Sorted(maps.Keys(values)) {
		name, err := matchName(names, given)
		if err == nil && taken[name] {
			err = problem.Invalid(lang.T("template.value_twice").With(name))
		}
		if err == nil {
			taken[name], err = true, d.setValue(name, values[given], layout, setter)
		}
		if err == nil {
			continue
		}
		if !problem.Is(err, problem.ValidationError) {
			return err
		}
		errs = append(errs, problem.Invalid(problem.From(err).Faults[0].Message, "values", given))
	}
	return allFaults(errs...)
}

func matchName(names []string, given string) (string, error) {
	alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !sameName(name, given) })
	switch {
	case slices.Contains(alike, given):
		return given, nil
	case len(alike) == 1:
		return alike[0], nil
	case len(names) == 0:
		return "", problem.Invalid(lang.T("template.no_values").With(quotable(given)))
	}
	return "", problem.Invalid(lang.T("template.unknown_value").With(quotable(given), listed(names)))
}

// setValue checks a value as if each field of the name had been given it by itself.
func (d *Document) setValue(name string, value any, layout *Layout, setter Typesetter) (err error) {
	var named []Field
	for i, f := range d.Fields {
		if f.Name != name || !f.takesValue() {
			continue
		}
		if err := f.SetValue(value); err != nil {
			return err
		}
		if f.FieldMembers, err = f.cleanFor(f.Type); err != nil {
			return err
		}
		d.Fields[i], named = f, append(named, f)
	}
	if err := checkQuestions(named); err != nil || setter == nil {
		return err
	}
	return d.CheckStarts(named, layout, setter)
}
