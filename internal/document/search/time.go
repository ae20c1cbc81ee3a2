package search

import (
	"strings"
	"time"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

// ParseTime reads a date, or a date and a time as ISO 8601 and common programs write them. One with no offset is in the zone given.
// It returns the zero time if nothing was typed.
func ParseTime(typed string, zone *time.Location) (time.Time, error) {
	typed = strings.ToUpper(strings.TrimSpace(typed))
	if typed == "" {
		return time.Time{}, nil
	}
	if t, err := time.ParseInLocation(time.DateOnly, typed, zone); err == nil {
		return t, nil
	}
	date, rest := typed, ""
	if at := strings.IndexAny(typed, "T "); at >= 0 {
		date, rest = typed[:at], typed[at+1:]
	}
	offset := strings.TrimLeft(rest, "0123456789:.")
	clock := strings.TrimSuffix(rest, offset)
	switch offset = strings.TrimSpace(offset); {
	case offset == "UTC":
		offset = "Z"
	case offset != "" && offset[0] >= '0' && offset[0] <= '9': // a plus that was not escaped in a URL
		offset = "+" + offset
	}
	for _, clockLayout := range []string{time.TimeOnly, "15:04"} {
		for _, offsetLayout := range []string{"", "Z07:00", "Z0700", "Z07"} {
			if t, err := time.ParseInLocation(time.DateOnly+"T"+clockLayout+offsetLayout, date+"T"+clock+offset, zone); err == nil {
				return t, nil
			}
		}
	}
	return time.Time{}, problem.Invalid(lang.T("search.expected_time"))
}
