package document

import (
	"cmp"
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

// MustBeSet reports whether only the sender can fill the field, and it must not stay empty. An unticked box is an answer.
func (f RuledField) MustBeSet() bool {
	return f.ReadOnly && !f.Optional && f.Rules.Control != CheckboxControl && f.takesValue()
}

// NeedsValue reports whether a use has to give the field a value.
func (f RuledField) NeedsValue() bool { return f.MustBeSet() && f.Value == "" }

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
	names, taken, set := d.valueNames(), map[string]string{}, map[string][]Field{}
	for _, given := range slices.Sorted(maps.Keys(values)) {
		name, err := matchName(names, given)
		if _, twice := taken[name]; err == nil && twice {
			err = problem.Invalid(lang.T("template.value_twice").With(name))
		}
		if err == nil {
			taken[name] = given
			set[given], err = d.setValue(name, values[given])
		}
		if err != nil {
			delete(set, given)
			errs = append(errs, inValue(err, given))
		}
	}
	errs = slices.Concat(errs, d.checkDrawable(set, layout, setter), d.missingValues(taken, set))
	if i := slices.IndexFunc(errs, func(err error) bool { return !problem.Is(err, problem.ValidationError) }); i >= 0 {
		return errs[i]
	}
	return allFaults(errs...)
}

func inValue(err error, given string) error {
	if !problem.Is(err, problem.ValidationError) {
		return err
	}
	return problem.Invalid(problem.From(err).Faults[0].Message, "values", given)
}

// checkDrawable takes the fields that each value has set. It goes value by value only to name those at fault, since a batch has thousands of uses.
func (d *Document) checkDrawable(set map[string][]Field, layout *Layout, setter Typesetter) (errs []error) {
	if setter == nil || d.CheckStarts(slices.Concat(slices.Collect(maps.Values(set))...), layout, setter) == nil {
		return nil
	}
	for _, given := range slices.Sorted(maps.Keys(set)) {
		if err := d.CheckStarts(set[given], layout, setter); err != nil {
			errs = append(errs, inValue(err, given))
		}
	}
	return errs
}

// missingValues names what would stay empty for good, unless its value has been refused already. taken has the use's spelling of each name.
func (d *Document) missingValues(taken map[string]string, set map[string][]Field) (errs []error) {
	if !slices.ContainsFunc(d.Fields, func(f Field) bool { return f.ReadOnly }) {
		return nil
	}
	named := map[string]bool{}
	for _, s := range d.Signers {
		ruled, _ := d.RuledFieldsOf(s.ID) // a field of an unknown type fails the sending
		for _, f := range ruled {
			given, isGiven := taken[f.Name]
			if refused := isGiven && set[given] == nil; f.NeedsValue() && !refused && !named[f.Name] {
				named[f.Name], errs = true, append(errs, problem.Invalid(lang.T("template.value_needed").With(f.Name), "values", cmp.Or(given, f.Name)))
			}
		}
	}
	return errs
}

func matchName(names []string, given string) (string, error) {
	if slices.Contains(names, given) {
		return given, nil
	}
	alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !sameName(name, given) })
	switch {
	case len(alike) == 1:
		return alike[0], nil
	case len(names) == 0:
		return "", problem.Invalid(lang.T("template.no_values").With(quotable(given)))
	}
	return "", problem.Invalid(lang.T("template.unknown_value").With(quotable(given), listed(names)))
}

// setValue checks a value as if each field of the name had been given it by itself, and returns those fields.
func (d *Document) setValue(name string, value any) (named []Field, err error) {
	for i := range d.Fields {
		if d.Fields[i].Name != name || !d.Fields[i].takesValue() {
			continue
		}
		f := d.Fields[i]
		if err := f.SetValue(value); err != nil {
			return nil, err
		}
		if f.FieldMembers, err = f.cleanFor(f.Type); err != nil {
			return nil, err
		}
		d.Fields[i], named = f, append(named, f)
	}
	return named, checkQuestions(named)
}
