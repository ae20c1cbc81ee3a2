package dashboard

import (
	"slices"
	"strings"

	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
)

const (
	emailControl = "email"
	// lineControl is for text without line ends.
	lineControl = "line"
	// tickedValue is what a ticked checkbox posts.
	tickedValue = "true"
)

// entry is one input of a form whose inputs are not known beforehand. The template "entry" shows it.
type entry struct {
	// ID is the element's, and Name what its value is posted as.
	ID, Name string
	// Control is a document.Control, emailControl or lineControl.
	Control string
	Label   lang.Text
	// Caption names the entry out of its context.
	Caption  lang.Text
	Hints    []lang.Text
	Value    string
	Options  []string
	Required bool
	Mistake  *lang.Text
	// place is where a refusal finds fault with the entry.
	place []any
}

// readEntries gives each entry what was posted for it. A browser posts every line end as two characters.
func (q *request) readEntries(entries []*entry) {
	for _, e := range entries {
		e.Value = strings.ReplaceAll(q.r.PostFormValue(e.Name), "\r\n", "\n")
	}
}

// mistakes is what a refused form lists above its entries.
type mistakes struct {
	Wrong []*entry
	// Others belong to no entry.
	Others []lang.Text
}

// markEntries puts each of a refusal's faults at its entry. It returns nil for a refusal that is not about values.
func markEntries(entries []*entry, refusal error) *mistakes {
	faults := problem.From(refusal).Faults
	if len(faults) == 0 {
		return nil
	}
	found := &mistakes{}
	for _, fault := range faults {
		switch i := slices.IndexFunc(entries, func(e *entry) bool { return slices.Equal(e.place, fault.Place) }); {
		case i < 0:
			found.Others = append(found.Others, fault.Message)
		case entries[i].Mistake == nil:
			entries[i].Mistake = &fault.Message
		}
	}
	found.Wrong = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.Mistake == nil })
	return found
}
