package document

import (
	"cmp"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// DateFormat is how a document's dates are drawn. Empty is ISODates. A date is stored and given out as 2027-03-02 in any case.
type DateFormat string

// ISODates is the default format.
const ISODates DateFormat = "iso"

var dateLayouts = map[DateFormat]lang.Text{
	ISODates:    lang.Verbatim(time.DateOnly),
	"dmy":       lang.Verbatim("02.01.2006"),
	"dmy_slash": lang.Verbatim("02/01/2006"),
	"mdy":       lang.Verbatim("01/02/2006"),
	"long":      lang.T("field.long_date_layout"),
}

// Layout is the format in the notation of package time, for [lang.Language.FormatTime].
func (f DateFormat) Layout() lang.Text { return cmp.Or(dateLayouts[f], dateLayouts[ISODates]) }

// SetDateFormat leaves the format as it is if none is given.
func (d *Document) SetDateFormat(f DateFormat) error {
	if _, known := dateLayouts[f]; f != "" && !known {
		return problem.Invalid(lang.T("field.expected_date_format"), "date_format")
	}
	d.DateFormat = cmp.Or(f, d.DateFormat)
	return nil
}

func cleanDate(_ FieldMembers, text string) (string, error) {
	if day, err := time.Parse(time.DateOnly, text); err != nil || day.Year() < 1 {
		return "", problem.Invalid(lang.T("field.expected_date"))
	}
	return text, nil
}

func writeDate(text string, dates DateFormat, in lang.Language) string {
	day, _ := time.Parse(time.DateOnly, text) // cleanDate has read it
	return in.FormatTime(day, dates.Layout())
}
