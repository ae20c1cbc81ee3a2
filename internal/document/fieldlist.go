package document

import (
	"encoding/json"
	"fmt"
	"slices"
)

// FieldList is a document's fields. Its JSON has each list of options once, so that many fields can offer the same 250 countries.
type FieldList []Field

type storedField struct {
	Field
	// OptionsOf is the place, from 1, of an earlier field with the same options.
	OptionsOf int `json:"options_of,omitempty"`
}

// StoredShape returns a value of the type whose JSON the list has.
func (FieldList) StoredShape() any { return []storedField{} }

// MarshalJSON leaves out the options that an earlier field has.
func (l FieldList) MarshalJSON() ([]byte, error) {
	stored := make([]storedField, len(l))
	for i, f := range l {
		stored[i].Field = f
		if len(f.Options) == 0 {
			continue
		}
		if first := slices.IndexFunc(l[:i], func(other Field) bool { return slices.Equal(other.Options, f.Options) }); first >= 0 {
			stored[i].Options, stored[i].OptionsOf = nil, first+1
		}
	}
	return json.Marshal(stored)
}

// UnmarshalJSON gives every field its options.
func (l *FieldList) UnmarshalJSON(data []byte) error {
	var stored []storedField
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*l = nil
	for i, f := range stored {
		if f.OptionsOf > i {
			return fmt.Errorf("field %d takes its options from field %d, which is not before it", i+1, f.OptionsOf)
		}
		if f.OptionsOf > 0 {
			f.Options = (*l)[f.OptionsOf-1].Options
		}
		*l = append(*l, f.Field)
	}
	return nil
}
