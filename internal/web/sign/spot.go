package sign

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/paraph/paraph/internal/app/signing"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/pdf/fit"
	"github.com/paraph/paraph/internal/render/entry"
)

// spot is a field on the signing page.
type spot struct {
	document.RuledField
	// Room holds the seal's numbers for text in the field, in the order in which sign-fields.js reads them.
	Room string
	// Title is what the signer knows the field as, if there is more than its type. Choice names a radio button within its group.
	Title, Choice string
	// Group is the same for the fields that are asked as one.
	Group string
	// Rule is a rule as JSON, and Starts the mark that the field starts with, if any.
	Rule, Starts string
}

// rule is what the page's script needs to check and set an entry.
type rule struct {
	MaxLength  int               `json:"maxLength"`
	Options    []string          `json:"options,omitempty"`
	Min        string            `json:"min,omitempty"`
	Max        string            `json:"max,omitempty"`
	SingleLine bool              `json:"singleLine,omitempty"`
	Form       *document.FormBox `json:"form,omitempty"`
}

func spotOf(field document.RuledField, all []document.RuledField, signer *document.Signer, layout *document.Layout) (spot, error) {
	set, err := entry.In(field.Field, "")
	if err != nil {
		return spot{}, err
	}
	room := set.Room(fit.Page(layout.Pages[field.Page-1]))
	group := document.Sharing(all, field)
	placed := spot{
		RuledField: field, Room: fmt.Sprint(room.Smallest, room.Largest, room.LargestLine, room.Spare.Width, room.Spare.Height),
		Title: cmp.Or(field.Label, layout.WordsBeside(field.Field)),
		Group: slices.MinFunc(group, func(a, b document.Field) int { return cmp.Compare(a.ID, b.ID) }).ID,
	}
	if field.Form == nil { // a PDF's own names are often codes
		placed.Title = cmp.Or(placed.Title, field.Name)
	}
	if field.Rules.OneOfGroup() {
		placed.Title, placed.Choice = radioWords(field.Field, group)
	}
	if placed.Starts, err = startOf(field, signer); err != nil {
		return spot{}, err
	}
	encoded, err := json.Marshal(ruleOf(field))
	placed.Rule = string(encoded)
	return placed, err
}

// radioWords takes a label as the group's title, unless the buttons have different ones.
func radioWords(button document.Field, group []document.Field) (title, choice string) {
	for _, other := range group {
		if title != "" && other.Label != "" && other.Label != title {
			return button.Name, cmp.Or(button.Label, button.Option)
		}
		title = cmp.Or(title, other.Label)
	}
	return cmp.Or(title, button.Name), button.Option
}

func ruleOf(field document.RuledField) rule {
	return rule{
		MaxLength: cmp.Or(field.MaxLength, field.Rules.MaxText), Options: field.Options, Min: field.Min, Max: field.Max,
		SingleLine: !field.Rules.KeepsLines || field.Form != nil && !field.Form.Multiline, Form: field.Form,
	}
}

// startOf leaves a date to the script, which knows the signer's day.
func startOf(field document.RuledField, signer *document.Signer) (string, error) {
	start := field.Start()
	if !field.Rules.FilledBySigner() && field.Rules.Look != document.DateLook {
		start.Text = field.Rules.Fill(signer, time.Time{})
	}
	if start.Text == "" && !start.Checked {
		return "", nil
	}
	encoded, err := json.Marshal(struct {
		Text    string `json:"text,omitempty"`
		Checked bool   `json:"checked,omitempty"`
	}{start.Text, start.Checked})
	return string(encoded), err
}

// inReadingOrder sorts fields by page, then into rows, and each row from the left. The boxes of a row seldom start at just the same height.
func inReadingOrder(fields []document.RuledField) []document.RuledField {
	sorted := slices.SortedStableFunc(slices.Values(fields), func(a, b document.RuledField) int {
		return cmp.Or(cmp.Compare(a.Page, b.Page), cmp.Compare(a.Y, b.Y))
	})
	for rest := sorted; len(rest) > 0; {
		// A row is measured by its shortest box, so that a tall one does not join the lines beside it.
		shortest, n := rest[0].Box, 1
		for ; n < len(rest) && inOneRow(shortest, rest[n].Box); n++ {
			if rest[n].Height < shortest.Height {
				shortest = rest[n].Box
			}
		}
		slices.SortStableFunc(rest[:n], func(a, b document.RuledField) int { return cmp.Compare(a.X, b.X) })
		rest = rest[n:]
	}
	return sorted
}

func inOneRow(a, b document.Box) bool {
	overlap := min(a.Y+a.Height, b.Y+b.Height) - max(a.Y, b.Y)
	return a.Page == b.Page && overlap > min(a.Height, b.Height)/2
}

// TooLong returns what the link answers to text that does not fit, by kind of field, for the page to say it sooner.
func (formView) TooLong() struct{ Text, Name lang.Text } {
	return struct{ Text, Name lang.Text }{signing.TextTooLong, signing.NameTooLong}
}
