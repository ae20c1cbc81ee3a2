// Package entry says how text stands in a field, for the check on entry, the signing page and the seal alike.
package entry

import (
	"fmt"

	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/pdf/text"
)

var alignments = map[string]text.Align{"center": text.Center, "right": text.Right}

// In returns a text as it is set in a field.
func In(field document.Field, words string) (fit.Entry, error) {
	rules, err := field.Type.Rules()
	if err != nil {
		return fit.Entry{}, fmt.Errorf("setting text in field %s: %w", field.ID, err)
	}
	set := fit.Entry{
		Box: fit.Box(field.Box), Text: words, Anchored: field.Anchor != nil,
		Script: rules.Look == document.ScriptLook, Date: rules.Look == document.DateLook,
	}
	if box := field.Form; box != nil && !set.Script {
		set.Form = &fit.Form{Comb: box.Comb, Multiline: box.Multiline, Align: text.Start, Size: box.FontSize}
		if align, stated := alignments[box.Align]; stated {
			set.Form.Align = align
		}
	}
	return set, nil
}
