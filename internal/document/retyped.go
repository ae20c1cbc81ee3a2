package document

// Retyped returns a field as it would be with another type: without the members that only its old type takes.
func (spec FieldSpec) Retyped(t FieldType) FieldSpec {
	rules, err := t.Rules()
	was, _ := spec.Type.Rules()
	if spec.Type == t || err != nil {
		spec.Type = t
		return spec
	}
	old := spec.FieldMembers
	spec.Type, spec.Optional = t, spec.Optional && rules.CanBeOptional
	spec.FieldMembers = FieldMembers{Name: old.Name, Form: old.Form}
	if rules.Takes(ValueMember) && rules.Input == was.Input {
		spec.Value, spec.Checked, spec.ReadOnly = old.Value, old.Checked, old.ReadOnly
	}
	return spec
}
