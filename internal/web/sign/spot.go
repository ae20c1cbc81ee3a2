package sign

import (
	"fmt"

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
	// Beside is the printed words next to an anchored field, which has no label.
	Beside string
}

func spotOf(field document.RuledField, page document.Size) (spot, error) {
	set, err := entry.In(field.Field, "")
	if err != nil {
		return spot{}, err
	}
	room := set.Room(fit.Page(page))
	return spot{RuledField: field, Room: fmt.Sprint(room.Smallest, room.Largest, room.LargestLine, room.Spare.Width, room.Spare.Height)}, nil
}

// TooLong returns what the link answers to text that does not fit, by kind of field, for the page to say it sooner.
func (formView) TooLong() struct{ Text, Name lang.Text } {
	return struct{ Text, Name lang.Text }{signing.TextTooLong, signing.NameTooLong}
}
